"""The exercises' answers, worked out from the data each time, with a hint for each likely mistake."""

import functools
import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from ..engine import guarantees
from ..engine.audit.prices import Prices
from ..engine.errors import check_option
from ..engine.release.top_down import TopDown
from ..study import Study
from ..study.demos import demo
from .town import messy_table, town

KNOWN = ["postcode", "birth_year", "sex"]


class Answer(NamedTuple):
    right: Any
    hint: str
    mistakes: tuple[tuple[Any, str], ...] = ()


class Feedback(NamedTuple):
    right: bool
    text: str

    def __repr__(self) -> str:
        return f"{'✓' if self.right else '✗'} {self.text}"


_pima = functools.cache(lambda: demo("pima"))


def _sizes(columns: list[str], table: pd.DataFrame | None = None) -> pd.Series:
    table = town()[1] if table is None else table
    return table.groupby(columns)["readmitted"].transform("size")


def _linked() -> pd.DataFrame:
    voters, patients = town()
    return patients.merge(voters.drop_duplicates(KNOWN, keep=False), on=KNOWN)


def _coarse() -> pd.DataFrame:
    return town()[1].assign(birth_year=lambda table: table["birth_year"] // 10 * 10)


def _by_decade(measure: Callable[..., float]) -> float:
    return measure(guarantees.groups_of(_coarse(), ["birth_year", "sex"]), _coarse()["diagnosis"])


def _selected(selector: str, **settings: Any) -> set[str]:
    from ..engine.select import selectors

    table = _pima().table
    return set(
        getattr(selectors, selector)(**settings)
        .fit(table.drop(columns="class"), table["class"])
        .get_feature_names_out()
    )


def _attack(columns: Iterable[str]) -> float:
    return _pima().evaluate(list(columns)).attack


def _pbi() -> Answer:
    subset, baseline = _attack(["plas", "pres", "mass", "age"]), _attack(_pima().candidates()["subset"][0])
    mistakes = (subset - baseline, "PBI is a ratio less 1, not a difference."), (subset / baseline, "Now subtract 1.")
    return Answer(subset / baseline - 1, "Divide the subset's .attack by the baseline's, and subtract 1.", mistakes)


def _lkc_rows() -> int:
    study = Study(town()[1], target="readmitted", sensitive="diagnosis", quasi_identifiers=KNOWN)
    return int(study.release(TopDown(k=10, L=2), KNOWN).data.groupby(KNOWN).size().min())


def _best_k() -> float:
    study = demo("german", prices=Prices(price=20, lawsuit=2000))
    costs = study.costs(attributes=["checking_status", "duration", "credit_history", "age", "job"])
    return float(costs["setting"][costs["best"]].iloc[0])


_QUASI = ["preg", "mass", "age"]
_ANSWERS: dict[str, Callable[[], Answer]] = {
    "1a": lambda: Answer((_sizes(KNOWN) == 1).mean(), (
        "Find each row's group size, "
        "then the share of sizes equal to 1."
    )),
    "1b": lambda: Answer(
        len(_linked()),
        "Keep the voters whom no other voter equals on the three columns, and then merge.",
        ((len(town()[1].merge(town()[0], on=KNOWN)), (
            "That counts every possible match. "
            "Some patients match several voters."
        )),
         ((_sizes(KNOWN) == 1).sum(), (
             "Unique among patients is not enough: "
             "a voter who is no patient may share the values."
         ))),
    ),
    "1c": lambda: Answer(
        min(KNOWN, key=lambda name: (_sizes([other for other in KNOWN if other != name]) == 1).sum()),
        "Leave out each column in turn, and compare the shares of unique rows.",
    ),
    "2a": lambda: Answer(
        _sizes(["birth_year", "sex"], _coarse()).min(),
        "k is the size of the smallest group.",
        ((_sizes(["birth_year", "sex"], _coarse()).max(), (
            "That is the largest group. "
            "A guarantee is as weak as the smallest."
        )),),
    ),
    "2b": lambda: Answer(_by_decade(guarantees.distinct_l), (
        "Count each group's different diagnoses with nunique, "
        "and take the least."
    )),
    "2c": lambda: Answer(
        _by_decade(guarantees.t_distance),
        "For each group, add up the absolute differences from the table's shares, and halve. Take the largest.",
        ((2 * _by_decade(guarantees.t_distance), (
            "Halve it: each misplaced person is counted once "
            "as a surplus and once as a lack."
        )),),
    ),
    "3a": lambda: Answer(_selected("FilterSelector", k=3), (
        "Fit tp.FilterSelector(k=3), "
        "and ask for get_feature_names_out()."
    )),
    "3b": lambda: Answer(
        _selected("WrapperSelector") & set(_QUASI),
        "Intersect the wrapper's columns with the quasi-identifiers.",
        ((_selected("WrapperSelector"), "Those are all its columns. Which of them are quasi-identifiers?"),),
    ),
    "3c": lambda: Answer(
        set(_QUASI) - _selected("PFIFRSelector", quasi_identifiers=_QUASI, threshold=0.1),
        "Fit tp.PFIFRSelector(quasi, threshold=0.1), and read its trace_.",
    ),
    "3d": lambda: Answer(
        _selected("PrivacyWrapperSelector", quasi_identifiers=_QUASI), "Fit tp.PrivacyWrapperSelector(quasi)."
    ),
    "4a": _pbi,
    "4b": lambda: Answer(
        _pima().leave_one_out().set_index("column")["attack_drop"].idxmax(),
        "In study.leave_one_out(), look for the largest attack_drop.",
        ((_pima().leave_one_out().set_index("column")["perf_drop"].idxmax(), (
            "That one matters most to the task. "
            "What about the attacker?"
        )),),
    ),
    "4c": lambda: Answer(
        set(demo("pima", weights=(0.1, 0.8, 0.1)).selected),
        "Type the weights under the triangle, or assign study.weights, and read study.selected. Unpin first.",
    ),
    "5a": lambda: Answer(
        math.e / (math.e + 9),
        "Turn 10% into odds, multiply them by e to the ε, and turn them back into a chance.",
        ((0.1 * math.e, "The factor applies to the odds, 1 to 9, and not to the chance."),),
    ),
    "5b": lambda: Answer(sum([0.5, 0.5, 0.25]), "Losses add up over releases about the same people.", ((0.5, (
        "Each release tells something new, "
        "so the largest is not enough."
    )),)),
    "5c": lambda: Answer(
        math.log(0.6 / 0.02),
        "ε must be at least the natural logarithm of the ratio of the two chances.",
        ((0.6 / 0.02, "That is the ratio. ε is its natural logarithm."),),
    ),
    "6a": lambda: Answer(
        0.5 * _pima().table["plas"].std(ddof=0),
        "The mean size of Laplace noise is its scale: here, half of the column's standard deviation.",
        ((0.0, "The noise averages 0, but its absolute size does not."),),
    ),
    "6b": lambda: Answer(1 - 12 / 16, (
        "Compare the error that is left with "
        "the error that there was."
    ), ((12 / 16, "That is the share that is left."),)),
    "6c": lambda: Answer(
        _pima().table.drop(columns="class").corr()["age"].drop("age").abs().idxmax(),
        "Look down the age column of table.corr(numeric_only=True), leaving out age itself.",
    ),
    "7a": lambda: Answer(_lkc_rows(), (
        "Group the release by all three columns, "
        "and take the smallest size."
    ), ((10, "k = 10 holds for any two columns. Try all three."),)),
    "7b": lambda: Answer(Prices().value(45_222), "Multiply the sensitivity, the rows and the price."),
    "7c": lambda: Answer(_best_k(), (
        "In study.costs(attributes=columns), find the row whose best is True, "
        "and read its setting."
    )),
    "8a": lambda: Answer(set(Study(messy_table()).identifiers), (
        "Look at study.identifiers. A header can mislead; "
        "the values do not."
    )),
    "8b": lambda: Answer(
        Study(messy_table()).typed["glucose"].missing,
        "The tagger has a Missing column. In Python, use study.table['glucose'].isna().",
    ),
    "8c": lambda: Answer(math.ceil(1 / 0.075), (
        "The risk in a group of k is 1/k. "
        "Which whole k first brings it under the limit?"
    ), ((13, "1/13 is a little over 0.075."),)),
}  # fmt: skip


def _same(given: Any, right: Any) -> bool:
    if isinstance(right, set):
        return isinstance(given, Iterable) and set([given] if isinstance(given, str) else given) == right
    if isinstance(right, str):
        return isinstance(given, str) and given.strip() == right
    exact = float(right).is_integer()
    return isinstance(given, Real) and math.isclose(given, right, rel_tol=1e-9 if exact else 0.01, abs_tol=1e-9)


def check(exercise: str, answer: Any) -> Feedback:
    """Say whether an exercise's answer is right, and if not, what to try."""
    check_option("exercise", exercise, _ANSWERS)
    if answer is Ellipsis:
        return Feedback(False, "Not answered yet. Replace the three dots, and run the cell again.")
    right, hint, mistakes = _ANSWERS[exercise]()
    if _same(answer, right):
        return Feedback(True, "Right.")
    if isinstance(right, Real) and abs(float(right)) < 1:
        mistakes = (*mistakes, (100 * float(right), "Right, but as a percentage. Give it as a fraction."))
    return Feedback(False, next((why for wrong, why in mistakes if _same(answer, wrong)), f"Not yet. {hint}"))
