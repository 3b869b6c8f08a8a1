"""How held-out accuracy changes as a method is turned up."""

from dataclasses import replace

import pandas as pd

from ..errors import InputError
from ..progress import current
from ..release.job import Job, Method
from .holdout import Learning, Trial, raw_accuracy

CHOSEN, EVERY = "Chosen columns", "All columns"


def accuracy_curve(method: Method, job: Job, learning: Learning) -> pd.DataFrame:
    """A row per value of the method's dial, with and without selection. Settings that cannot be met are left out."""
    jobs = {CHOSEN: job, EVERY: replace(job, attributes=job.task.features)}
    if job.attributes == job.task.features:
        del jobs[CHOSEN]
    trials = [(columns, value) for columns in jobs for value in method.dial_values]
    raw, rows, monitor = raw_accuracy(jobs[EVERY], learning), list[tuple[object, ...]](), current()

    def curve() -> pd.DataFrame:
        frame = pd.DataFrame(rows, columns=["columns", "value", "perf", "low", "high"])
        frame.attrs.update(dial=method.dial, raw=raw.score, guessing=raw.guessing, metric=raw.metric)
        return frame

    for done, (columns, value) in enumerate(trials):
        try:
            with monitor.part("Testing other settings", done / len(trials), (done + 1) / len(trials)):
                outcome = Trial(replace(method, **{method.dial: value}), jobs[columns], learning).accuracy()
        except InputError:
            continue
        rows.append((columns, value, outcome.score, outcome.low, outcome.high))
        monitor.partial(curve())
    return curve()
