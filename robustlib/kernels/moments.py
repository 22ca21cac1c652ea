"""The weighted first and second moments of matched points, with no copy of the points."""

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import MATRIX, VECTOR, compile_once, kernel

CHUNK = 256  # rows laid out as columns at once, so that they stay in the cache


@kernel
def of_matches(src: Floats, dst: Floats, weights: Floats) -> Floats:
    """Return the covariance matrix of the rows [src | dst], with their mean as one more row.

    Chunks are centred on their own means and then pooled, to keep every digit (Chan et al., 1979).
    """
    count, d = src.shape
    moments, columns = np.zeros((2 * d + 1, 2 * d)), np.empty((2 * d + 1, CHUNK))
    mean, shifts, shares, total = moments[2 * d], np.empty(2 * d), columns[2 * d], 0.0
    for start in range(0, count, CHUNK):
        size, added = min(CHUNK, count - start), 0.0
        for row in range(size):
            shares[row] = weights[np.uintp(start + row)]
            added += shares[row]
        for i in range(2 * d):
            points, axis, chunk_mean = src if i < d else dst, np.uintp(i % d), 0.0
            for row in range(size):
                columns[i, row] = points[np.uintp(start + row), axis] - points[0, axis]
            for row in range(size):
                chunk_mean += shares[row] * columns[i, row] / added
            for row in range(size):
                columns[i, row] -= chunk_mean
            shifts[i] = chunk_mean - mean[i]
            mean[i] += shifts[i] * added / (total + added)
            for j in range(i + 1):
                product = shifts[i] * shifts[j] * total * added / (total + added)
                for row in range(size):
                    product += shares[row] * columns[i, row] * columns[j, row]
                moments[i, j] += product
        total += added
    for i in range(2 * d):
        mean[i] += src[0, i] if i < d else dst[0, i - d]
        for j in range(i + 1):
            moments[i, j] = moments[j, i] = moments[i, j] / total
    return moments


compile_once(of_matches, MATRIX, MATRIX, VECTOR)
