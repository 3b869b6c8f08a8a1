"""Spreading independent pieces of work over the cores."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed

from .progress import Cancelled, current, watching

T = TypeVar("T")
R = TypeVar("R")

_WORTH_THREADS = 0.03  # seconds; joblib takes about 0.01 to hand results back


def run_all(work: Callable[[T], R], pieces: Sequence[T], seconds: float) -> list[R]:
    """Do each piece, given a guess at how long all would take on one core. Raises if cancelled."""
    monitor = current()

    def attempt(piece: T) -> R | None:
        try:
            with watching(monitor):
                monitor.check()
                return work(piece)
        except Cancelled:
            return None

    if seconds < _WORTH_THREADS:
        results = [attempt(piece) for piece in pieces]
    else:
        try:
            results = Parallel(n_jobs=-1, require="sharedmem", batch_size=1)(
                delayed(attempt)(piece) for piece in pieces
            )
        except KeyboardInterrupt:
            monitor.cancel()  # or the threads would run on
            raise
    monitor.check()
    return results  # type: ignore[return-value]
