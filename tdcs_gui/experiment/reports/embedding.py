"""A two-dimensional view of a fitted method's features."""

from dataclasses import dataclass

import numpy as np

from tdcs_gui.core.eigen import PrincipalComponents, fix_signs
from tdcs_gui.core.tensor import Array
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.experiment.results import MethodResult, RunResult

#: The plane is fitted to at most this many training images, evenly spread.
_MOST_FITTED = 600


@dataclass(frozen=True)
class Embedding:
    dataset: Dataset
    #: Rows of the dataset: the first split's training images, then all others that it used.
    rows: Array
    points: Array
    training_count: int
    #: Pairs of indices into `points`; empty for a method with no graph.
    edges: Array
    #: The share of the training features' variance that the plane shows.
    variance: float


def embed(run: RunResult, result: MethodResult, dataset: Dataset) -> Embedding:
    """Project on the two leading principal axes of the training images' features."""
    split = run.first_split
    rows = np.r_[split.fit, np.setdiff1d(np.r_[split.gallery, split.probes], split.fit)]
    features = result.model.transform(dataset.images[rows])
    pca = PrincipalComponents(features[: len(split.fit) : 1 + len(split.fit) // _MOST_FITTED])
    points = np.zeros((len(rows), 2))
    points[:, : min(2, pca.rank)] = (features - pca.mean) @ fix_signs(pca.axes(min(2, pca.rank)))
    edges = getattr(result.model, "edges_", np.empty((0, 2), int))
    variance = float(pca.scatter_values[:2].sum() / pca.scatter_values.sum())
    return Embedding(dataset, rows, points, len(split.fit), edges, variance)
