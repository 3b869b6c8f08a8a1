"""How held-out accuracy changes as a method is turned up."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..progress import current
from ..release.job import Job, Method
from .holdout import Learning, Trial, raw_accuracy

CHOSEN, EVERY = "Chosen columns", "All columns"
DRAWS = 4  # of a method that draws noise


def accuracy_curve(method: Method, job: Job, learning: Learning) -> pd.DataFrame:
    """A row per value of the method's dial, with and without selection. Settings that cannot be met are left out.

    ``low`` and ``high`` are a 95% interval, or for a method that draws noise the range over its draws.
    """
    jobs = {CHOSEN: job, EVERY: replace(job, attributes=job.task.features)}
    raw = raw_accuracy(jobs[EVERY], learning)
    if job.attributes == job.task.features or method.random:
        del jobs[CHOSEN if job.attributes == job.task.features else EVERY]
    trials = [(columns, value) for columns in jobs for value in method.dial_values]
    rows, monitor = list[tuple[object, ...]](), current()

    def curve() -> pd.DataFrame:
        frame = pd.DataFrame(rows, columns=["columns", "value", "perf", "low", "high"])
        frame.attrs.update(dial=method.dial, raw=raw.score, guessing=raw.guessing, metric=raw.metric)
        return frame

    for done, (columns, value) in enumerate(trials):
        try:
            with monitor.part("Testing other settings", done / len(trials), (done + 1) / len(trials)):
                turned = replace(method, **{method.dial: value})
                outcomes = [
                    Trial(turned, jobs[columns], learning).accuracy() for _ in range(DRAWS if method.random else 1)
                ]
        except InputError:
            if done + 1 == len(trials) and not rows:
                raise
            continue
        scores = [outcome.score for outcome in outcomes]
        spread = (min(scores), max(scores)) if method.random else (outcomes[0].low, outcomes[0].high)
        rows.append((columns, value, np.mean(scores), *spread))
        monitor.partial(curve())
    return curve()
