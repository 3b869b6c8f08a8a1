"""C4.5 (Quinlan, "C4.5: Programs for Machine Learning"), with the defaults of Weka's J48.

A column's best split at a node does not depend on the other columns. So the trees of a whole
batch of subsets grow together, and share every node that they have in common.
"""

from .learner import C45

__all__ = ["C45"]
