"""Plain implementations to time ours against."""

import numpy as np
import tensorly
from tensorly.tenalg import multi_mode_dot

from tests.core.literal import leading


def tensorly_tdcs(images, labels, dims, sweeps):
    """Algorithm 2 on stacks, in float64. Returns U₃ after each sweep, with J."""
    means = np.array([images[labels == c].mean(axis=0) for c in np.unique(labels)])
    stacks = means - means.mean(axis=0), images - means[labels]
    bases, history = [np.eye(side) for side in images.shape[1:]], []
    for _ in range(sweeps):
        for mode in range(3):
            projected = (
                multi_mode_dot(s, bases, [1, 2, 3], skip=mode, transpose=True) for s in stacks
            )
            between, within = (u @ u.T for u in (tensorly.unfold(p, mode + 1) for p in projected))
            bases[mode] = leading(between, within, dims[mode])
        traces = [np.trace(bases[2].T @ scatter @ bases[2]) for scatter in (between, within)]
        history.append((traces[0] / traces[1], bases[2]))
    return max(history, key=lambda entry: entry[0])[1]


def dense_cid(images, labels, pca, sweeps):
    """Algorithm 1 with pixel × pixel scatters, for classes of one size. Returns X."""
    people = len(np.unique(labels))

    def deviations(samples):
        means = np.array([samples[labels == c].mean(axis=0) for c in range(people)])
        return means - means.mean(axis=0), samples - means[labels]

    def discriminant(between, within):
        above, below = between.T @ between, within.T @ within
        axes = leading(above * len(labels) / people + below, None, pca)
        return axes @ leading(axes.T @ above @ axes, axes.T @ below @ axes, people - 1, unit=False)

    planes = deviations(images.reshape(len(images), -1, 3))

    def procedure(x, span, count):
        for _ in range(count):
            p = discriminant(*(stack @ x for stack in planes))
            projected = ((p.T @ stack).reshape(-1, 3) @ span for stack in planes)
            vectors = span @ leading(*(rows.T @ rows for rows in projected), 3)
            x = vectors[:, 0]
        return vectors

    first = procedure(np.full(3, 1 / 3), np.eye(3), sweeps[0])
    matrix = np.c_[first[:, 0], procedure(first[:, 1], first[:, 1:], sweeps[1])]
    matrix /= np.linalg.norm(matrix, axis=0)
    discriminant(*((stack @ matrix).reshape(len(stack), -1) for stack in planes))
    return matrix
