"""The Study: what users and widgets talk to. It holds no algorithm."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from ..engine.errors import InputError, check_integer, check_number
from ..engine.release.job import Job, Method
from ..engine.release.private.ledger import Ledger
from ..engine.release.release import Release
from ..engine.select.ranking import allowed
from ..engine.select.request import Subset
from ..engine.table.hierarchy import Hierarchy
from ..engine.table.hierarchy_builders import build_hierarchy
from ..engine.table.reading import Source
from ..engine.table.roles import assign_roles
from .choices import CHOICES
from .console import blocking
from .jobs import Jobs
from .memo import Memo, Recipe
from .results import FRONTIER_SECONDS, Results
from .tagging import Tagging

if TYPE_CHECKING:
    from ..engine.select.scorer import Evaluation

T = TypeVar("T")


class Study(Tagging):
    """A table of people, a prediction task, and the choices made about sharing one for the other.

    table : a DataFrame, or the path of a file that `read_table` opens.
    target : the column that the recipient wants to predict.
    sensitive : the column, or columns, that an attacker wants to infer. The target may be one.
    quasi_identifiers : the columns that others may know of a person. By default, all untagged ones.
    identifiers : columns never to use. Untagged columns that look like identifiers are added.
    required : columns that every subset must have.
    rows : a filter, such as ``"age >= 18"``, a dict of allowed values, or a boolean per row.
    classifier : "c45", "nb", "knn", "svm", "logistic", "boosting", a scikit-learn classifier, or a list.
    metric : "accuracy", "balanced_accuracy", "f1" or "auc". "auto" is balanced accuracy for a column
        whose commonest class holds over 80% of the rows, and otherwise accuracy.

    Each of these can be assigned later, as can ``weights``, ``alpha``, ``bins``, ``qi_weights``,
    ``factors``, ``scale``, ``shortlist``, ``method``, ``keep_sensitive``, ``hierarchies``,
    ``domains`` and ``population``. Those, and the options of `read_table`, may be passed here too.
    """

    def __init__(
        self,
        table: Source,
        target: Any = None,
        sensitive: Any = None,
        quasi_identifiers: Any = None,
        identifiers: Any = None,
        required: Any = None,
        rows: Any = None,
        classifier: Any = "c45",
        metric: str = "auto",
        folds: int = 10,
        seed: int = 1,
        **more: Any,
    ) -> None:
        super().__init__(table, {name: value for name, value in more.items() if name not in CHOICES})
        self._memo = Memo()
        self.listeners: list[Callable[[], None]] = []
        self.jobs = Jobs(self._notify)
        self._rest = "quasi" if quasi_identifiers is None else "other"
        self.roles = assign_roles(self.typed, target, sensitive, quasi_identifiers, identifiers)
        self.target_is_sensitive = self.target in self.typed.in_order(sensitive, "sensitive")
        given = dict(required=required, rows=rows, classifier=classifier, metric=metric, folds=folds, seed=seed, **more)
        for name in CHOICES:
            if name in given:
                setattr(self, name, given[name])
        self.observe(lambda _: self._notify())

    def __repr__(self) -> str:
        task = f"predicting “{self.target}”" if self.target else "no target yet"
        return f"Study of {self.typed.name}: {self.typed.rows:,} rows, {len(self.roles)} columns, {task}"

    def _notify(self) -> None:
        for listener in list(self.listeners):
            listener()

    def results(self) -> Results:
        """The recipes for the choices as they are now."""
        return Results(self.choices(), self._memo)

    def _wait(self, recipe: Callable[[Results], Recipe[T]]) -> T:
        with blocking():
            return recipe(self.results()).get()

    def _subset(self, results: Results, columns: Any, argument: str) -> Subset:
        if columns is None:
            return results.selected()
        if not (subset := results.task.get().subset(columns, argument)):
            raise InputError(f"{argument} is empty. Name at least one column.")
        return subset

    def evaluate(self, columns: Any = None) -> "Evaluation":
        """Cross-validate the task and the attack on these columns; by default, the selected ones."""
        return self._wait(lambda results: results.evaluation(self._subset(results, columns, "evaluate")))

    def candidates(self) -> pd.DataFrame:
        """The baseline, and the thesis's subsets that are not worse than it. Those over ``alpha`` are left out."""
        frame = self._wait(lambda results: results.candidates)
        return frame[allowed(frame, self.alpha)].reset_index(drop=True)

    def frontier(self, seconds: float = FRONTIER_SECONDS) -> pd.DataFrame:
        """The subsets that no other beats on accuracy, PBI and size together.

        ``.attrs["exact"]`` says whether every subset was scored. If not, call again to search on.
        Set ``shortlist = "frontier"`` to have the weights choose among these.
        """
        check_number("seconds", seconds, 0)
        frame = self._wait(lambda results: results.frontier(seconds))
        self.jobs.forget("frontier")
        return frame

    def ranking(self) -> pd.DataFrame:
        """The shortlist with its E(S) under ``weights``, best first."""
        with blocking():
            results = self.results()
            return results.ranked(results.shortlist.get())

    @property
    def selected(self) -> Subset:
        """The subset with the best E(S). Assign columns to pin them, or None to unpin."""
        with blocking():
            return self.results().selected()

    @selected.setter
    def selected(self, columns: Any) -> None:
        self.pinned = columns

    def leave_one_out(self) -> pd.DataFrame:
        """What the task and the attacker lose without each column, and its places in PerfR and PrivR."""
        return self._wait(lambda results: results.leave_one_out).copy()

    def filter_scores(self) -> pd.DataFrame:
        """Each column's score under each filter."""
        return self._wait(lambda results: results.of_methods("filter_scores")).copy()

    def compare(self) -> pd.DataFrame:
        """The subset that each published method picks, with its figures. ``source`` names the method."""
        return self._wait(lambda results: results.of_methods("compare")).copy()

    def attack_panel(self, columns: Any = None) -> pd.DataFrame:
        """Attack a subset with every classifier. ``stronger`` marks those that clearly beat the task's."""
        return self._wait(lambda results: results.attack_panel(self._subset(results, columns, "attack_panel"))).copy()

    def stability(self, rounds: int = 20) -> pd.Series:
        """How often each column is in the winning candidate, over random halves of the rows."""
        check_integer("rounds", rounds, 1)
        return self._wait(lambda results: results.stability(rounds)).copy()

    def hierarchy(self, column: Any, style: str = "auto") -> Hierarchy:
        """Build a hierarchy: "intervals", "prefix" or "groups". To use it, put it in ``hierarchies``."""
        results = self.results()
        target = results.task.get().classes[self.target] if self.target else None
        return build_hierarchy(results.table.get()[self.typed.in_order([column], "hierarchy")[0]], target, style)

    def _job(self, results: Results, method: Method, attributes: Any, keep_sensitive: bool | None) -> Recipe[Job]:
        columns = results.offered(method) if attributes is None else attributes
        return results.job(self._subset(results, columns, "attributes"), keep_sensitive)

    @property
    def ledger(self) -> Ledger | None:
        """The privacy budget of ``population``. That is None for public data, which has no budget."""
        return self.results().ledger

    def _method(self, method: Method | None) -> Method:
        return self.method if method is None else type(self).method._validate(self, method)

    def release(
        self, method: Method | None = None, attributes: Any = None, keep_sensitive: bool | None = None
    ) -> Release:
        """Protect the selected columns, or ``attributes``, with the target.

        Sensitive columns are withheld unless ``keep_sensitive``. The method and that choice
        default to the study's own, which the Protect step sets. A private method is offered every
        column, and charges the ledger once: asking again gives the same release.
        """
        chosen = self._method(method)
        return self._wait(lambda results: results.release(chosen, self._job(results, chosen, attributes, keep_sensitive)))

    def accuracy_curve(self, method: Method | None = None, attributes: Any = None) -> pd.DataFrame:
        """Held-out accuracy as the method's k or ε changes, with the selected columns and with all.

        It spends no budget, so a setting chosen from it is outside any ε guarantee.
        """
        chosen = self._method(method)
        return self._wait(lambda results: results.curve(chosen, self._job(results, chosen, attributes, None))).copy()

    def gain_ratio_pipeline(self, ks: Sequence[int] = (2, 3, 4), threshold: float | None = None) -> pd.DataFrame:
        """Priyadarsini's comparison: naive Bayes and k-means, before and after selection and k-anonymity."""
        from ..engine.audit.gain_ratio_pipeline import gain_ratio_pipeline

        with blocking():
            results = self.results()
            job = results.job(results.task.get().features).get()
            return gain_ratio_pipeline(job, ks, threshold, self.required, self.seed)
