"""The release methods on offer. A new one needs only a line here."""

from .job import Method
from .mondrian import Mondrian
from .perturb import Noise
from .private.diff_gen import DiffGen
from .private.top_diff import TopDiff
from .top_down import TopDown

METHODS: dict[str, type[Method]] = {method.__name__: method for method in (Mondrian, TopDown, TopDiff, DiffGen, Noise)}
