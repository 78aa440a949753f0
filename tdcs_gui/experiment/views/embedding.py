"""A two-dimensional view of a fitted method's features."""

from collections.abc import Callable
from colorsys import hls_to_rgb
from dataclasses import dataclass

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.eigen import fix_signs
from tdcs_gui.core.linalg.pca import PrincipalComponents
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.experiment.first_split import first_scorer
from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.scorers import SubspaceScorer
from tdcs_gui.reports.axis import Axis
from tdcs_gui.reports.blocks import Scatter

#: The plane is fitted to at most this many training images, evenly spread.
_MOST_FITTED = 600
#: Past this many edges, an even sample of them is drawn.
_MOST_EDGES = 20_000
#: More could not be told apart, so further people repeat them.
_COLORS = 120


@dataclass(frozen=True)
class Embedding:
    dataset: Dataset
    #: Each point's row of the dataset: the first split's training images, then all others it used.
    rows: Array
    figure: Scatter


def embed(
    run: RunResult, result: MethodResult, dataset: Dataset, check_cancel: Callable[[], object]
) -> Embedding:
    """Project on the two leading principal axes of the training images' features."""
    split = run.first_split
    rows = np.r_[split.fit, split.unseen]
    scorer = first_scorer(run, result, dataset, check_cancel)
    if not isinstance(scorer, SubspaceScorer):
        raise InputError(
            f"{result.label} compares images without features, so there are no points."
        )
    features = scorer.features_of(dataset, rows, check_cancel)
    if dataset.degraded is not None:
        probes = np.isin(rows, split.probes)
        features[probes] = scorer.features_of(dataset, rows[probes], check_cancel, as_tested=True)
    pca = PrincipalComponents(features[: len(split.fit) : 1 + len(split.fit) // _MOST_FITTED])
    points = np.zeros((len(rows), 2))
    points[:, : min(2, pca.rank)] = (features - pca.mean) @ fix_signs(pca.axes(min(2, pca.rank)))
    edges = getattr(scorer.model, "edges_", np.empty((0, 2), int))
    variance = float(pca.scatter_values[:2].sum() / pca.scatter_values.sum())
    # Golden-ratio steps keep the hues of neighbouring people apart.
    shades = (hls_to_rgb(code * 0.618 % 1, 0.42 + 0.1 * (code % 3), 0.7) for code in range(_COLORS))
    colors = ["#" + bytes(round(255 * part) for part in shade).hex() for shade in shades]
    figure = Scatter(
        "Embedding",
        Axis("First principal axis of the features"),
        Axis("Second principal axis"),
        points,
        dataset.labels[rows].tolist(),
        [colors[code] for code in (dataset.codes[rows] % _COLORS).tolist()],
        np.arange(len(rows)) >= len(split.fit),
        edges[:: 1 + len(edges) // _MOST_EDGES],
        "Colour is the person. Circles are the first split's training images, triangles its test "
        f"images. The plane shows {variance:.0%} of the features' variance.",
    )
    return Embedding(dataset, rows, figure)
