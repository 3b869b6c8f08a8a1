"""What a finished table achieves, measured in plain pandas.

None of this is shared with the anonymisers, so that a fault in one cannot hide in the other.
A missing cell is a value of its own in a quasi-identifier, and no value in a sensitive column.
"""

from .measures import distinct_l, entropy_l, group_sizes, groups_of, highest_confidence, t_distance
from .promise import Achieved, Promise

__all__ = [
    "Achieved",
    "Promise",
    "distinct_l",
    "entropy_l",
    "group_sizes",
    "groups_of",
    "highest_confidence",
    "t_distance",
]
