"""Whatever gives scores: a subspace with a distance, or any other way of comparing two images."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.inputs import training_set
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.methods.base import SubspaceMethod
from tdcs_gui.core.methods.faces import Faces
from tdcs_gui.core.methods.method import Method
from tdcs_gui.core.metrics.distances import Distances, Metric, orderings_by_prefix
from tdcs_gui.core.metrics.scores import (
    Between,
    MatrixScores,
    Pairs,
    PairScores,
    ScoreBlock,
    Scores,
)
from tdcs_gui.core.progress import Memo, Progress
from tdcs_gui.core.slicing import slices
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.protocols.base import Split

CheckCancel = Callable[[], object]

_VALUES_PER_BLOCK = 1 << 20
_PAIRS_PER_BLOCK = 128
_PROBES_PER_CHECK = 16


@dataclass(frozen=True)
class Training:
    """All that a scorer may learn from."""

    dataset: Dataset
    rows: Array
    #: Lets the fits of a search share their work.
    memo: Memo | None = None

    @classmethod
    def of(
        cls, scorer: "Scorer", dataset: Dataset, split: Split, memo: Memo | None = None
    ) -> "Training":
        if len(split.fit):
            return cls(dataset, split.fit, memo)
        if scorer.learns:
            raise InputError(
                f"Every image is in a tested pair, so {(scorer.model or scorer).title} has none to "
                "learn from. List folds of different people, or use a method that learns nothing."
            )
        # It takes only the shape of the images.
        return cls(dataset, split.gallery, memo)

    @cached_property
    def images(self) -> Array:
        images = np.asarray(self.dataset.images[self.rows])
        # The memo knows its own array again without comparing pixels.
        return images if self.memo is None else training_set(images, self.people, self.memo)[0]

    @property
    def faces(self) -> Faces:
        embeddings = self.dataset.embeddings
        return Faces(self.images, None if embeddings is None else embeddings[self.rows])

    @cached_property
    def people(self) -> Array:
        return np.asarray(self.dataset.codes[self.rows])


class Scorer(Method):
    """A method that compares images in its own way, with no features or subspace.

    A subclass implements `distances`, and `fit` if it learns. It has a `title`, a `summary` and
    `options` as a `SubspaceMethod` does, and may set `input_crop` and `input_size`.

    Examples
    --------
    >>> from scipy.spatial.distance import cdist
    >>> from tdcs_gui import Scorer, load_dataset
    >>> class CityBlock(Scorer):
    ...     title, summary = "City block", "Adds up the differences of the pixels."
    ...
    ...     def distances(self, dataset, probes, gallery):
    ...         rows = dataset.images.reshape(len(dataset.images), -1)
    ...         return cdist(rows[probes], rows[gallery], "cityblock")
    >>> CityBlock().distances(load_dataset(":demo"), [0, 1], [2, 3, 4]).shape
    (2, 3)
    """

    #: The fitted subspace method, for a scorer that has one.
    model: SubspaceMethod | None = None
    #: How many numbers stood for an image in the last scores; 0 if there was no such thing.
    features = 0

    @property
    def notes(self) -> list[str]:
        """What the user should know about the last fit."""
        return self.model.notes_ if self.model else []

    @property
    def learns(self) -> bool:
        return self.model.learns if self.model else type(self).fit is not Scorer.fit

    def fit(self, training: Training, progress: Progress) -> None:
        """Learn from `training.images` and `training.people`. `progress` cancels by raising."""

    def distances(self, dataset: Dataset, probes: Array, gallery: Array) -> Array:
        """The `(P, G)` scores between these rows of `dataset`: never negative, and low if alike."""
        raise NotImplementedError

    def scores(self, dataset: Dataset, split: Split, check_cancel: CheckCancel) -> Scores:
        return _scores(dataset, split, self._between(dataset, split, check_cancel))

    def _between(self, dataset: Dataset, split: Split, check_cancel: CheckCancel) -> Between:
        dataset, tested = _with_probes_as_tested(dataset, split.probes)

        def between(rows: slice | Array, columns: slice | Array) -> Array:
            check_cancel()
            probes, gallery = tested[rows], split.gallery[columns]
            values = np.array(self.distances(dataset, probes, gallery), np.float32, order="C")
            if (
                values.shape != (len(probes), len(gallery))
                or not 0 <= values.min() <= values.max() < np.inf
            ):
                raise InputError(
                    f"{self.title} must give each pair of images a finite distance of at least 0."
                )
            return values

        return between


class SubspaceScorer(Scorer):
    """The distance between the features of a `SubspaceMethod`."""

    model: SubspaceMethod

    def __init__(self, model: SubspaceMethod, metric: Metric) -> None:
        self.model, self.metric = model, metric
        #: The last gallery's images, rows and features, which serve every level of a degradation.
        self._enrolled: tuple[Array, Array, Array] | None = None

    def fit(self, training: Training, progress: Progress) -> None:
        self._enrolled = None
        self.model.learn(training.faces, training.people, progress, training.memo)

    def features_of(
        self, dataset: Dataset, rows: Array, check_cancel: CheckCancel, *, as_tested: bool = False
    ) -> Array:
        """Describe these rows a block at a time, so that no copy of them all is made."""
        faces, parts = dataset.as_tested if as_tested else dataset.faces, []
        for block in slices(len(rows), _VALUES_PER_BLOCK // faces.images[0].size):
            check_cancel()
            parts.append(self.model.describe(faces[rows[block]]))
        self.features = parts[0].shape[1]
        return np.concatenate(parts)

    def scores_by_prefix(
        self, dataset: Dataset, split: Split, sizes: Sequence[int | None], check_cancel: CheckCancel
    ) -> Iterator[Scores]:
        """The scores on the first so many features, or on all for None."""
        probes, gallery = self._sides(dataset, split, check_cancel)
        for size in sizes:
            distances = Distances(probes[:, :size], gallery[:, :size], self.metric)
            yield _scores(dataset, split, distances.between)

    def nearest_by_prefix(
        self, dataset: Dataset, split: Split, sizes: Sequence[int | None], check_cancel: CheckCancel
    ) -> list[Array]:
        """For each of the ascending `sizes`, the id of each probe's nearest gallery image."""
        probes, gallery = self._sides(dataset, split, check_cancel)
        found: list[list[Array]] = [[] for _ in sizes]
        for index, rows, values in orderings_by_prefix(probes, gallery, sizes, self.metric):
            block = ScoreBlock(probes=split.probes[rows], gallery=split.gallery, values=values)
            found[index].append(block.nearest().ids[:, 1])
        return list(map(np.concatenate, found))

    def _between(self, dataset: Dataset, split: Split, check_cancel: CheckCancel) -> Between:
        people = dataset.codes[split.gallery] if split.pairs is None else None
        matrix = self.model.compare(*self._sides(dataset, split, check_cancel), self.metric, people)
        if not self.model.has_own_distance:
            return matrix.between

        # A method's own distance may be far slower than a matrix product.
        def between(rows: slice | Array, columns: slice | Array) -> Array:
            probes, parts = np.arange(matrix.shape[0])[rows], []
            for some in slices(len(probes), _PROBES_PER_CHECK):
                check_cancel()
                parts.append(matrix.between(probes[some], columns))
            return np.concatenate(parts)

        return between

    def _sides(
        self, dataset: Dataset, split: Split, check_cancel: CheckCancel
    ) -> tuple[Array, Array]:
        known = self._enrolled
        if known is None or known[0] is not dataset.images or known[1] is not split.gallery:
            gallery = self.features_of(dataset, split.gallery, check_cancel)
            known = self._enrolled = dataset.images, split.gallery, gallery
        return self.features_of(dataset, split.probes, check_cancel, as_tested=True), known[2]


def _with_probes_as_tested(dataset: Dataset, probes: Array) -> tuple[Dataset, Array]:
    """A dataset and the probes' rows in it. Degraded probes follow all its images."""
    if dataset.degraded is None or dataset.degraded.images is dataset.images:
        return dataset, probes
    count, tested = len(dataset.images), dataset.degraded[probes]
    longer = dataset.subset([*range(count), *probes], dataset.skipped)
    longer.images[count:] = tested.images
    if longer.embeddings is not None:
        longer.embeddings[count:] = tested.embeddings
    return longer, count + np.arange(len(probes))


def scorer_of(method: Method, metric: Metric) -> Scorer:
    if isinstance(method, SubspaceMethod):
        return SubspaceScorer(method, metric)
    assert isinstance(method, Scorer)
    return method


def _scores(dataset: Dataset, split: Split, between: Between) -> Scores:
    if split.pairs is None:
        return MatrixScores(split.probes, split.gallery, dataset.codes, between)
    rows, columns = (
        np.searchsorted(side, ids)
        for side, ids in zip((split.probes, split.gallery), split.pairs.T, strict=True)
    )
    values = [
        between(rows[some], columns[some]).diagonal()
        for some in slices(len(rows), _PAIRS_PER_BLOCK)
    ]
    return PairScores(Pairs(split.pairs, np.concatenate(values)), dataset.codes)
