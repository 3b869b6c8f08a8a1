"""Classifying rows with grown trees."""

import numpy as np
from numpy import uint64

from ...jit import as_int, helper, inline, kernel
from .memory import EMPTY, LEAF, Forest


@inline
def _descend(forest: Forest, codes: np.ndarray, sizes: np.ndarray, tree: int, row: int) -> tuple[int, bool]:
    """The node that decides the row, and whether it stopped there for a missing value."""
    while forest.nodes[uint64(tree)]["column"] != LEAF:
        node = forest.nodes[uint64(tree)]
        code = as_int(codes[uint64(node["column"]), row])
        if code == sizes[uint64(node["column"])]:
            return tree, True
        branch = code if node["cut"] < 0 else as_int(code > node["cut"])
        child = forest.links[uint64(node["links"] + branch)]
        if child == EMPTY:
            break
        tree = as_int(child)
    return tree, False


@helper
def _mix(
    forest: Forest,
    codes: np.ndarray,
    sizes: np.ndarray,
    tree: int,
    row: int,
    share: float,
    chances: np.ndarray,
) -> None:
    tree, unknown = _descend(forest, codes, sizes, tree, row)
    node = forest.nodes[tree]
    if not unknown:
        for label in range(len(chances)):
            chances[label] += share * forest.counts[node["leaf"], label] / node["weight"]
        return
    for child in forest.links[node["links"] : node["links"] + node["branches"]]:
        if child != EMPTY:
            part = share * forest.nodes[child]["weight"] / node["weight"]
            _mix(forest, codes, sizes, as_int(child), row, part, chances)


@kernel
def predict(
    forest: Forest,
    trees: np.ndarray,
    codes: np.ndarray,
    sizes: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    chances: np.ndarray,
) -> None:
    """Fill ``labels`` for each tree and row, and ``chances`` unless it is empty."""
    scratch = np.empty(forest.counts.shape[1])
    for at in range(len(trees)):
        for place in range(len(rows)):
            tree, unknown = _descend(forest, codes, sizes, trees[at], rows[place])
            best = as_int(forest.nodes[uint64(tree)]["label"])
            if unknown or len(chances):
                mixed = chances[at, place] if len(chances) else scratch
                for label in range(len(mixed)):
                    mixed[label] = 0.0
                _mix(forest, codes, sizes, tree, rows[place], 1.0, mixed)
                best = 0
                for label in range(len(mixed)):
                    best = label if mixed[label] > mixed[best] * (1 + 1e-13) else best
            labels[at, place] = best
