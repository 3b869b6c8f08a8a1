"""A study's results as far as they are known now. Asking for one starts the work, and does not wait."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd

from ..engine import progress
from ..engine.errors import InputError
from ..engine.learn.classifiers import METRICS
from ..engine.release.job import Job as ReleaseJob
from ..engine.release.release import Release
from ..engine.select.request import Subset
from ..study import Study
from ..study.jobs import Job
from ..study.memo import Recipe
from .view import State, problem

if TYPE_CHECKING:
    from ..engine.select.scorer import Scorer

T = TypeVar("T")


def status(job: Job[Any] | None) -> State | None:
    """What to show in a result's place, or beside it, until it is done."""
    if job is None or job.status == "done":
        return None
    text = progress.COMPILING if progress.compiling else job.text or "Working"
    return {
        "job": job.recipe.name,
        "status": job.status,
        "text": job.notice if job.status == "asking" else text,
        "share": round(job.share, 2),
        "problem": job.error and problem(job.error),
    }


def blocked(text: str) -> State:
    return {"job": "", "status": "waiting", "text": text, "share": 0, "problem": None}


def chart(build: Callable[[Any], Any]) -> State:
    """A chart's specification. Altair is slow to import, so ``build`` is handed the charts package."""
    from .. import charts
    from ..charts import protection, selection, style  # noqa: F401

    return style.spec(build(charts))


class Live:
    def __init__(self, study: Study) -> None:
        self.results, self.want = study.results(), study.jobs.want
        self.choices = self.results.choices

    @cached_property
    def lacking(self) -> State | None:
        """Why nothing can be worked out yet."""
        try:
            self.results.task.get()
        except InputError as error:
            return blocked(str(error))
        return None

    @cached_property
    def search(self) -> Job[pd.DataFrame] | None:
        return None if self.lacking else self.want(self.results.shortlist)

    @property
    def scorer(self) -> "Scorer":
        """Quick once any search has reported."""
        return self.results.scorer.get()

    @property
    def measure(self) -> str:
        return METRICS[self.scorer.task[0].metric]

    def choice(self, finished: bool = True) -> tuple[Subset | None, State | None]:
        """The selected subset, or why there is none. Unless ``finished``, the best so far will do."""
        if self.lacking or self.results.pinned:
            return (None, self.lacking) if self.lacking else (self.results.pinned, None)
        assert self.search
        subsets = self.search.result if finished else self.search.value
        if subsets is None:
            return None, status(self.search)
        try:
            return self.results.winner(subsets), None
        except InputError as error:
            return None, blocked(str(error))

    def release_job(self) -> tuple[Recipe[ReleaseJob] | None, State | None]:
        subset, why_not = self.choice()
        return (subset and self.results.job(subset)) or None, why_not

    def release(self) -> tuple[Release | None, State | None]:
        recipe, why_not = self.release_job()
        if recipe is None:
            return None, why_not
        job = self.want(self.results.release(self.choices.method, recipe))
        return job.result, status(job)
