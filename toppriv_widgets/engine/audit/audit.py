"""The audit: three questions, each with its findings."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..cards import card
from ..errors import InputError, Question
from ..progress import current
from ..release.release import Release
from . import cost, risk, sramka, usefulness
from .finding import Check, Finding
from .foreign import Elsewhere
from .holdout import Columns, Learning, Trial, hold_out
from .inference import Scene, inference

QUESTIONS = {
    "Who can be singled out?": ("reidentification", "linkage", "together"),
    "What can be inferred?": ("inference", "noise_removal", "attack_model"),
    "Is it still useful?": ("usefulness", "fidelity"),
}


@dataclass(frozen=True, eq=False)
class Brief:
    """What the auditor is told."""

    learning: Learning
    max_risk: float
    min_accuracy: float | None = None
    known: Sequence[str] | None = None
    population: Columns | None = None
    outsiders: Columns | None = None  # raw rows of people who are not in the release
    choose: Callable[[np.ndarray], tuple[str, ...]] | None = None  # repeats the subset search on some rows
    together: Callable[[], Finding] | None = None
    attacks: int = risk.ATTACKS
    value: Any = None
    victim: Mapping[str, Any] | None = None


@dataclass(frozen=True, repr=False)
class Audit:
    """``audit["linkage"]`` is a Finding, with a sentence, figures and tables. Inference has a key for each column."""

    findings: Mapping[str, Finding] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Finding:
        return self.findings[key]

    def by_question(self) -> dict[str, list[Finding]]:
        return {
            question: [found for topic in topics for key, found in self.findings.items() if key.split(":")[0] == topic]
            for question, topics in QUESTIONS.items()
        }

    @property
    def checks(self) -> list[Check]:
        return [check for findings in self.by_question().values() for found in findings for check in found.checks]

    @property
    def within_limits(self) -> bool:
        return all(check.within for check in self.checks)

    @property
    def verdict(self) -> str:
        outside = [check.name[0].lower() + check.name[1:] for check in self.checks if not check.within]
        if outside:
            return (
                f"{len(outside)} of {len(self.checks)} checks {'is' if len(outside) == 1 else 'are'} "
                f"outside your limits: {'; '.join(outside)}."
            )
        return "Every check is within your limits. That covers the attacks tried here, and no others."

    def __repr__(self) -> str:
        answers = (
            "\n".join([question, *(f"  {found}" for found in findings)])
            for question, findings in self.by_question().items()
        )
        return "\n".join([self.verdict, *answers])

    def _repr_html_(self) -> str:
        return card(
            self.verdict, {question: " ".join(map(repr, some)) for question, some in self.by_question().items()}
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values. The tables name categories, so it is for the holder only."""
        findings = {
            key: {
                "sentence": found.sentence,
                **found.figures,
                "tables": {name: table.to_dict("records") for name, table in found.tables.items()},
            }
            for key, found in self.findings.items()
        }
        whole = {"verdict": self.verdict, "checks": [check._asdict() for check in self.checks], **findings}
        return json.loads(json.dumps(whole, default=lambda number: number.item()), parse_constant=lambda _: None)


class _Auditor:
    def __init__(self, release: Release, brief: Brief) -> None:
        self.release, self.brief, self.job = release, brief, release.job
        self.is_ours = not isinstance(release.method, Elsewhere)

    def _people(self, rows: np.ndarray | slice) -> Columns:
        return self.job.task.table.take(rows).columns  # type: ignore[arg-type]

    @cached_property
    def scene(self) -> Scene:
        """A release holds everyone. Outsiders exist only for a twin of it, made in the same way from two thirds."""
        if self.brief.outsiders or not self.is_ours:
            return Scene(self.release, self._people(slice(None)), self.brief.outsiders)
        twin = Trial(self.release.method, replace(self.job, trial_rows=None), self.brief.learning)
        return Scene(twin.release, self._people(twin.fold.train), self._people(twin.fold.test))

    def inference(self, secret: str) -> Finding:
        return inference(self.scene, secret, self.brief.attacks)

    def usefulness(self) -> Finding:
        release, members, people = self.scene
        caveat = "The people it was tested on had no part in making it."
        if people is None:
            caveat = "It was tested on people who are in it, which flatters it. Pass outsiders for a fair figure."
        elif self.brief.choose and not self.brief.outsiders:
            rows = hold_out(replace(self.job, trial_rows=None), self.brief.learning.seed).train
            release = release.method.apply(replace(self.job, attributes=self.brief.choose(rows)).on(rows))
            caveat = "The search and the protection were repeated without the people it was tested on."
        elif self.job.attributes != self.job.task.features and not self.brief.outsiders:
            caveat += " If you chose its columns by their scores, the figure is a little high."
        return usefulness.task_accuracy(
            release, people or members, self.brief.learning, self.brief.min_accuracy, caveat
        )

    def steps(self) -> Iterator[tuple[str, str, Callable[[], Finding | None]]]:
        release, brief, task = self.release, self.brief, self.job.task
        yield (
            "reidentification",
            "Counting groups",
            lambda: risk.reidentification(release, brief.max_risk, brief.population),
        )
        yield "linkage", "Looking for people's rows", lambda: risk.linkage(release, brief.max_risk, brief.known)
        yield "fidelity", "Comparing with the table", lambda: usefulness.fidelity(release)
        for secret in task.sensitive:
            yield f"inference:{secret}", f"Inferring {secret}", partial(self.inference, secret)
        if not task.sensitive:
            yield "inference", "", lambda: Finding("Of a sensitive column", "None is tagged, so nothing was tried.")
        elif not release.synthetic and not release.perturbed(release.attributes):
            yield (
                "attack_model",
                "Running Khokhar's attack",
                lambda: cost.attack_model(release, brief.value, brief.victim),
            )
        yield "noise_removal", "Removing noise", lambda: sramka.noise_removal(release)
        if brief.together:
            yield "together", "Intersecting releases", brief.together
        yield "usefulness", "Testing on other people", self.usefulness


def run_audit(release: Release, brief: Brief) -> Audit:
    if not release.rows:
        raise InputError("The release has no rows, so there is nothing to audit. Raise ε, or load more rows.")
    monitor, steps, findings = current(), list(_Auditor(release, brief).steps()), dict[str, Finding]()
    for done, (key, text, work) in enumerate(steps):
        with monitor.part(text, done / len(steps), (done + 1) / len(steps)):
            try:
                found = work()
            except Question as error:  # such as a k that two thirds of the rows cannot meet
                failed = Check(f"{text}, which could not be done", np.nan, np.nan, False)
                found = Finding(
                    text, f"This could not be measured on two thirds of the rows. {error}", checks=(failed,)
                )
        findings |= {key: found} if found else {}
        monitor.partial(Audit(dict(findings)))
    return Audit(findings)
