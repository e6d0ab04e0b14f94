"""Find the subset of each size with the least RSS, exactly, by branch and bound on triangular factors.

A node has settled the first few columns, in or out. It holds the R factor of the open columns and y, with the chosen
ones projected out. Taking the next column removes a row and a column; leaving it out needs one small QR. The last
entry of R gives the RSS with every open column taken, and no subset below the node can do better.
"""

import numpy as np
from numpy.typing import NDArray

from grader.regression.decomposition import triangle
from grader.regression.inputs import Array, RegressionError

# Nodes go through numpy this many at a time, which bounds the memory.
BATCH = 1024
# The whole tree of 24 columns. Wider problems finish too, unless so many subsets nearly tie that little is pruned.
MAX_NODES = 2**24


def best_of_each_size(r: Array) -> list[list[int]]:
    """From the R factor of centred [X y], the best columns of X for each size from 1 up."""
    p = len(r) - 1
    order = _strongest_first(r)
    r = triangle(r[:, [*order, p]])
    # The first k columns are the subset of size k to beat. A subset is a bit mask.
    least_rss = np.cumsum(np.square(r[::-1, -1]))[::-1]
    best = (1 << np.arange(p + 1, dtype=np.int64)) - 1
    pending: list[tuple[Array, NDArray[np.int64]]] = [(r[None], np.zeros(1, dtype=np.int64))]
    visited = 0
    while pending:
        factors, chosen = pending.pop()
        visited += len(chosen)
        if visited > MAX_NODES:
            raise RegressionError(f"Too many subsets of these {p} columns nearly tie; drop columns, or use stepwise.")
        column = p + 1 - factors.shape[1]
        sizes = np.bitwise_count(chosen) + 1
        # A subset below a node is larger than it, so must beat the best of some larger size.
        hopeful = np.square(factors[:, -1, -1]) < np.maximum.accumulate(least_rss[::-1])[::-1][sizes]
        factors, chosen, sizes = factors[hopeful], chosen[hopeful], sizes[hopeful]
        taken, with_column = factors[:, 1:, 1:], chosen | (1 << column)
        rss = np.square(taken[:, :, -1]).sum(axis=1)
        for node in np.flatnonzero(rss < least_rss[sizes]):
            if rss[node] < least_rss[sizes[node]]:
                least_rss[sizes[node]], best[sizes[node]] = rss[node], with_column[node]
        if column + 1 < p and len(factors):
            children = np.concatenate([taken, triangle(factors[:, :, 1:])])
            masks = np.concatenate([with_column, chosen])
            starts = reversed(range(0, len(masks), BATCH))
            pending += [(children[start : start + BATCH], masks[start : start + BATCH]) for start in starts]
    return [sorted(order[j] for j in range(p) if mask >> j & 1) for mask in best[1:].tolist()]


def _strongest_first(r: Array) -> list[int]:
    """Columns by |t| in the full model: leaving out a strong one early raises the bound, and prunes the most."""
    inverse = np.linalg.inv(r[:-1, :-1])
    strength = np.abs(inverse @ r[:-1, -1]) / np.linalg.norm(inverse, axis=1)
    return [int(column) for column in np.argsort(-strength, kind="stable")]
