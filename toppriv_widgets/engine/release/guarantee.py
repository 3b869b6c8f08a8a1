"""What holds for a release, in figures and in words."""

from dataclasses import dataclass, field

from ..guarantees import Achieved, Promise


@dataclass(frozen=True, repr=False)
class Guarantee:
    """``str(guarantee)`` says what holds and what is not protected. Figures that do not apply are None."""

    name: str  # a few words, such as "k = 10"
    brief: str  # and what they mean, in a few more
    holds: str
    limits: str
    promise: Promise | None = None
    achieved: Achieved | None = None
    case: int | None = None  # the thesis's: 1, no quasi-identifier is released; 2, some are; 3, all are
    suppressed: int = 0  # rows left out
    epsilon: float | None = None
    delta: float | None = None
    unchanged: tuple[str, ...] = field(default=())

    @property
    def k(self) -> int | None:
        return self.promise.k if self.promise else None

    @property
    def l(self) -> float | None:
        return self.promise.l if self.promise else None

    @property
    def t(self) -> float | None:
        return self.promise.t if self.promise else None

    @property
    def sentence(self) -> str:
        return f"{self.holds} {self.limits}"

    def __str__(self) -> str:
        return self.sentence

    def __repr__(self) -> str:
        return self.sentence
