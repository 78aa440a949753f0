"""The papers' equations, transcribed literally: one image at a time, with dense matrices."""

from functools import reduce
from itertools import pairwise

import numpy as np
import scipy.linalg


def unfold(tensor, mode):
    return np.moveaxis(tensor, mode, 0).reshape(tensor.shape[mode], -1)


def leading(above, below, count, unit=True):
    vectors = scipy.linalg.eigh(above, below)[1][:, ::-1][:, :count]
    return vectors / np.linalg.norm(vectors, axis=0) if unit else vectors


def eq20(image, bases):
    for mode, basis in enumerate(bases):
        image = np.moveaxis(np.tensordot(basis.T, image, (1, mode)), 0, mode)
    return image


def eq21_22(images, labels):
    means = {c: sum(images[labels == c]) / sum(labels == c) for c in np.unique(labels)}
    return means, sum(means.values()) / len(means)


def eq25(images, labels, bases):
    projected = np.array([eq20(image, bases) for image in images])
    means, overall = eq21_22(projected, labels)
    between = sum(np.sum((mean - overall) ** 2) for mean in means.values())
    within = sum(np.sum((d - means[c]) ** 2) for d, c in zip(projected, labels, strict=True))
    return between / within


def tdcs(images, labels, dims, sweeps):
    """Algorithm 2. Returns J after every update, and the bases after every sweep."""
    bases = [np.eye(side) for side in images.shape[1:]]
    means, overall = eq21_22(images, labels)
    history, after_sweeps = [eq25(images, labels, bases)], []
    for _ in range(sweeps):
        for mode, size in enumerate(dims):
            others = reduce(np.kron, bases[:mode] + bases[mode + 1 :])

            def scatter(deviation, mode=mode, others=others):
                return unfold(deviation, mode) @ others @ others.T @ unfold(deviation, mode).T

            eq26 = sum(scatter(mean - overall) for mean in means.values())
            eq27 = sum(scatter(a - means[c]) for a, c in zip(images, labels, strict=True))
            bases[mode] = leading(eq26, eq27, size)
            history.append(eq25(images, labels, bases))
        after_sweeps.append(list(bases))
    return np.array(history), after_sweeps


def cid(images, labels, pca, sweeps):
    """Algorithm 1 and Eq. 19, with PCA before each LDA. Returns X, and J after each iteration."""
    matrices = images.reshape(len(images), -1, 3)
    means, overall = eq21_22(matrices, labels)
    count = {c: sum(labels == c) for c in means}
    between = [(count[c] / len(labels), mean - overall) for c, mean in means.items()]
    within = [
        (count[c] / len(labels) / (count[c] - 1), a - means[c])
        for a, c in zip(matrices, labels, strict=True)
    ]
    history = []

    def procedure(x, span):
        for _ in range(sweeps):
            eq11, eq12 = (sum(w * np.outer(d @ x, d @ x) for w, d in s) for s in (between, within))
            axes = leading(np.cov((matrices @ x).T), None, pca)
            p = axes @ leading(axes.T @ eq11 @ axes, axes.T @ eq12 @ axes, len(means) - 1, False)
            eq14, eq15 = (sum(w * d.T @ p @ p.T @ d for w, d in s) for s in (between, within))
            vectors = span @ leading(span.T @ eq14 @ span, span.T @ eq15 @ span, 3)
            x = vectors[:, 0]
            history.append(x @ eq14 @ x / (x @ eq15 @ x))
        return vectors

    first = procedure(np.full(3, 1 / 3), np.eye(3))
    return np.column_stack([first[:, 0], procedure(first[:, 1], first[:, 1:])]), np.array(history)


def tau(images, labels, k=None):
    """Steps 1 and 2 by Floyd's algorithm, or the supervised graph; then τ = −HSH/2."""
    n = len(images)
    direct = np.array([[np.linalg.norm(a - b) for b in images] for a in images])
    if k is None:
        same = labels[:, None] == labels
        paths = np.where(same, direct, 1000 * direct[same].max())
    else:
        paths = np.full((n, n), np.inf)
        for i in range(n):
            for j in np.argsort(direct[i])[: k + 1]:
                paths[i, j] = paths[j, i] = direct[i, j]
        for via in range(n):
            paths = np.minimum(paths, paths[:, [via]] + paths[[via]])
    centring = np.eye(n) - 1 / n
    return -centring @ paths**2 @ centring / 2


def tisop(images, weights, dims, iterations):
    """Eq. 11 and 13 as sums over pairs, Q first; a third mode is solved last."""
    centred = images - images.mean(axis=0)
    bases, after = [np.eye(side) for side in images.shape[1:]], []
    for _ in range(iterations):
        for mode in (1, 0, 2)[: len(dims)]:
            others = reduce(np.kron, bases[:mode] + bases[mode + 1 :])
            x = [unfold(image, mode) @ others for image in centred]
            above = sum(w * x[i] @ x[j].T for (i, j), w in np.ndenumerate(weights))
            bases[mode] = leading(above, sum(one @ one.T for one in x), dims[mode])
        after.append(list(bases))
    return after


def tar_at(genuine, impostor, far):
    """Try every threshold, and keep the loosest whose FAR does not exceed the target."""
    allowed = [t for t in np.r_[genuine, impostor] if np.mean(impostor <= t) <= far + 1e-12]
    return np.mean(genuine <= max(allowed)) if allowed else 0.0


def eer(genuine, impostor):
    thresholds = np.r_[-1, np.unique(np.r_[genuine, impostor])]
    points = [(np.mean(impostor <= t), np.mean(genuine > t)) for t in thresholds]
    for (far0, frr0), (far1, frr1) in pairwise(points):
        if far1 >= frr1:
            return far0 + (far1 - far0) * (frr0 - far0) / (frr0 - far0 + far1 - frr1)
    raise AssertionError
