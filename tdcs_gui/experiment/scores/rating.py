"""From score files to their rates."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.metrics.evaluation import evaluate
from tdcs_gui.core.metrics.listed_scores import ListedScores
from tdcs_gui.core.progress import Callback
from tdcs_gui.data.scores.comparisons import ScoreFile
from tdcs_gui.data.scores.opening import read_comparisons
from tdcs_gui.data.scores.words import kind_named, without_kind
from tdcs_gui.experiment.scores.direction import direction_of
from tdcs_gui.experiment.scores.result import FileResult, FileSummary
from tdcs_gui.experiment.scores.searches import searches_of

_FILE_ENDINGS = {
    ".bz2", ".csv", ".dat", ".gz", ".mat", ".npy", ".npz", ".tar", ".tgz", ".tsv", ".txt", ".xz",
    ".zip",
}  # fmt: skip


def rate_files(files: Sequence[ScoreFile], callback: Callback) -> list[FileResult]:
    """Two files that are the halves of one system's scores give one result."""
    results: list[FileResult] = []
    for file in files:
        if not any(result.includes(file) for result in results):
            results.append(rate_file(file, callback, files))
    return results


def rate_file(file: ScoreFile, callback: Callback, others: Sequence[ScoreFile]) -> FileResult:
    """If it is one of two lists, its other half may be among `others`."""
    file, found = read_comparisons(file, callback, others)

    def check_cancel() -> None:
        callback(0, 0, f"Rating {file.title}")

    scores, is_counted = found.scores, True if found.counted is None else found.counted
    is_missing = np.isnan(scores)
    failed = int(np.count_nonzero(is_missing & is_counted))
    is_genuine = found.is_genuine & ~is_missing & is_counted
    genuine, impostor = scores[is_genuine], scores[~found.is_genuine & ~is_missing & is_counted]
    for kind, own in (("genuine", genuine), ("impostor", impostor)):
        if not len(own):
            raise InputError(f"Every {kind} score of {file.title} is missing.")
    direction, why, notes = direction_of(file, found, genuine, impostor)

    def as_distances(values: Array, out: Array | None = None) -> Array:
        """Negating loses nothing. Infinite scores become the largest, and keep their order."""
        largest = np.finfo(values.dtype).max / 4
        values = np.clip(values, -largest, largest, out=out)
        return np.asarray(np.subtract(0, values, out=values) if direction == "high" else values)

    people = found.people
    owners = None if people is None else np.broadcast_to(people, scores.shape)[is_genuine]
    listed = ListedScores(as_distances(genuine, genuine), as_distances(impostor, impostor), owners)
    evaluation = evaluate([listed], check_cancel)
    del listed, impostor
    reading = list(found.reading)
    if searches := searches_of(found, as_distances, check_cancel):
        ranked = evaluate([searches.scores], check_cancel)
        evaluation = replace(
            evaluation, ranks=ranked.ranks, people=ranked.people, open_set=ranked.open_set
        )
        notes += searches.notes
    elif found.probes:
        reading.append("Its probes meet too few people to be ranked.")
    summary = FileSummary(
        paths=file.paths,
        is_high_alike=direction == "high",
        failed=failed,
        people=0 if people is None else int(np.count_nonzero(np.bincount(people.ravel()))),
        probes=len(found.probes.names) if found.probes else 0,
        probes_digest=searches.digest if searches else "",
        reading=[*reading, why],
    )
    return FileResult.of(file.name or _name_of(file), summary, evaluation, notes)


def _name_of(file: ScoreFile) -> str:
    path = Path(file.path)
    while path.suffix.lower() in _FILE_ENDINGS:
        path = path.with_suffix("")
    if not (file.impostor and kind_named(path.name)):
        return path.name
    return without_kind(path.name) or path.absolute().parent.name or path.name
