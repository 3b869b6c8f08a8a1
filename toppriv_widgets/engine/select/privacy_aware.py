"""The thesis's two ways to shed quasi-identifiers: PF-IFR (section 6.1) and PW (section 7.1)."""

from collections.abc import Sequence

import pandas as pd

from .request import Request
from .scorer import Scorer


def pf_ifr(ranking: Sequence[str], correlations: pd.DataFrame, request: Request, limit: float) -> pd.DataFrame:
    """A row per column, best first: the higher-ranked column most like it, and whether it is kept.

    A quasi-identifier goes when that correlation, times its weight, reaches ``limit`` (λ).
    """
    rows = []
    for place, name in enumerate(ranking):
        above = correlations.loc[name, list(ranking[:place])]
        partner, correlation = (above.idxmax(), float(above.max())) if place else (None, 0.0)
        drop = place > 0 and request.removable_quasi(name) and correlation * request.weight(name) >= limit
        rows.append((name, name in request.quasi, partner, correlation, not drop))
    return pd.DataFrame(rows, columns=["column", "quasi", "closest", "correlation", "kept"])


def privacy_wrapper(
    scorer: Scorer, request: Request, mask: int, ranking: Sequence[str], correlations: pd.DataFrame
) -> tuple[int, pd.DataFrame]:
    """Drop, then replace, the quasi-identifiers in the wrapper's ``mask``. Also return each step."""
    steps = []

    def attempt(block: str, action: str, trial: int) -> bool:
        perf, p_value, acceptable = (figure[0] for figure in scorer.performance([trial]))
        kept = block == "wrapper" or bool(acceptable and trial)
        outcome = "not worse than all columns" if acceptable else "significantly worse than all columns"
        verdict = f"{outcome}{'' if kept else ', so undone'}" if trial or kept else "no column would be left, so undone"
        steps.append((block, f"{action}: {verdict}.", scorer.subset(trial), perf, p_value, kept))
        return kept

    def quasi_in_turn() -> list[str]:
        chosen = [name for name in reversed(ranking) if request.removable_quasi(name) and mask & scorer.mask([name])]
        return sorted(chosen, key=lambda name: -request.weight(name))

    attempt("wrapper", "Start from the wrapper's choice", mask)
    for name in quasi_in_turn():
        if attempt("elimination", f"Drop “{name}”", trial := mask ^ scorer.mask([name])):
            mask = trial
    for name in quasi_in_turn():
        spare = [
            other
            for other in ranking[: ranking.index(name)]
            if other not in request.quasi and not mask & scorer.mask([other])
        ]
        for other in sorted(spare, key=lambda other: -correlations.loc[name, other]):
            if attempt("correlation", f"Replace “{name}” by “{other}”", trial := mask ^ scorer.mask([name, other])):
                mask = trial
                break
    return mask, pd.DataFrame(steps, columns=["block", "step", "subset", "perf", "p_value", "kept"])
