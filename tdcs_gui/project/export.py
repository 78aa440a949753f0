"""Write reports, figures, tables and arrays, in the format that a file's suffix names."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.memory import require_memory
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.first_split import first_scorer
from tdcs_gui.experiment.loading import ExperimentData
from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.scorers import SubspaceScorer
from tdcs_gui.experiment.studies.result import StudyResult
from tdcs_gui.project.history import Outcome, data_of
from tdcs_gui.project.report import Reported, build_report
from tdcs_gui.reports.blocks import Figure, Pictures, Table, slug
from tdcs_gui.reports.csv_files import figure_csv, table_csv
from tdcs_gui.reports.figure_style import REPORT_STYLE, FigureStyle
from tdcs_gui.reports.interrupts import uninterrupted
from tdcs_gui.reports.latex import TableStyle, default_label, table_latex
from tdcs_gui.system.atomic import atomic_folder, write_bytes
from tdcs_gui.system.foreground import give_way
from tdcs_gui.system.matrix_files import MATRIX_SUFFIXES, write_matrix_file

REPORT_SUFFIXES = (".html", ".pdf")
TABLE_SUFFIXES = (".csv", ".tex")
FIGURE_SUFFIXES = (".pdf", ".svg", ".png", ".csv")

#: What a run was made from. A study has one for each database, or None where it did not open.
Images = Collection | Sequence[Collection | None]
_File = tuple[str, Callable[[Path], None]]


def checked_suffix(path: Path, allowed: Sequence[str]) -> str:
    if path.suffix.lower() not in allowed:
        raise InputError(f"{path.name} must end in {' or '.join(allowed)}.")
    return path.suffix.lower()


def save_report(outcome: Reported, path: Path | str, callback: Callback = no_callback) -> None:
    """Write the whole report of a run.

    Parameters
    ----------
    outcome : RunResult, SweepResult, Reproduction, StudyResult or ScoreResults
    path : str or path
        Ends in `.html` or `.pdf`.
    callback : callable, optional
        As for `run_experiment`.

    Examples
    --------
    >>> from tdcs_gui import Experiment, run_experiment
    >>> save_report(run_experiment(Experiment(":demo", ["lda"])), "report.html")
    """
    path = Path(path)
    with uninterrupted():
        if checked_suffix(path, REPORT_SUFFIXES) == ".html":
            from tdcs_gui.reports.html import render_html as render  # noqa: PLC0415 - slow to import
        else:
            from tdcs_gui.reports.pdf import render_pdf as render  # noqa: PLC0415
    compact = isinstance(outcome, StudyResult)
    write_bytes(path, render(build_report(outcome), callback, compact=compact))


def save_table(table: Table, style: TableStyle, path: Path) -> None:
    if checked_suffix(path, TABLE_SUFFIXES) == ".csv":
        write_bytes(path, table_csv(table))
    else:
        write_bytes(path, table_latex(table, style).encode("utf-8", "replace"))


def save_figure(figure: Figure, style: FigureStyle, path: Path) -> None:
    from tdcs_gui.reports.figures import render_figure  # noqa: PLC0415 - slow to import

    suffix = checked_suffix(
        path, FIGURE_SUFFIXES[:-1] if isinstance(figure, Pictures) else FIGURE_SUFFIXES
    )
    if suffix == ".csv" and not isinstance(figure, Pictures):
        write_bytes(path, figure_csv(figure))
    else:
        write_bytes(path, render_figure(figure, suffix[1:], style))


def score_arrays(run: RunResult, result: MethodResult, data: ExperimentData) -> dict[str, Array]:
    """The first split's test × training distances, or those of its pairs, and any features."""
    dataset, split = data.datasets[result.variant.crop_set], run.first_split
    if split.pairs is None:
        size = 8 * len(split.probes) * len(split.gallery)
        require_memory(size, "The score matrix", "Use fewer test images.")
    scorer = first_scorer(run, result, dataset, give_way)
    probes, gallery = (split.probes, split.gallery) if split.pairs is None else split.pairs.T
    arrays = {}
    for side, rows in (("train", gallery), ("test", probes)):
        if isinstance(scorer, SubspaceScorer):
            arrays[f"{side}_features"] = scorer.features_of(
                dataset, rows, give_way, as_tested=side == "test"
            )
        arrays[f"{side}_labels"] = dataset.labels[rows]
        arrays[f"{side}_paths"] = np.array(dataset.paths)[rows]
    blocks = scorer.scores(dataset, split, give_way).blocks()
    return {**arrays, "scores": np.vstack([block.values for block in blocks])}


def save_scores(run: RunResult, result: MethodResult, data: ExperimentData, path: Path) -> None:
    checked_suffix(path, MATRIX_SUFFIXES)
    write_matrix_file(path, score_arrays(run, result, data))


def export_all(
    outcome: Reported, images: Images, folder: Path, callback: Callback = no_callback
) -> None:
    """Write the reports, and every table, figure and score matrix, into a new or empty folder.

    A study has the scores of each database in a folder of their own. If it is cancelled or fails,
    the folder stays as it was.
    """
    collections = [images] if isinstance(images, Collection) else images
    with atomic_folder(folder) as unfinished:
        files = list(_report_files(outcome, callback))
        if isinstance(outcome, StudyResult):
            files += _database_folders(outcome, collections, callback)
        elif isinstance(outcome, RunResult) and collections[0]:
            files += _score_files(outcome, data_of(outcome, collections[0], callback))
        _write_all(files, unfinished, callback)


def _write_all(files: Sequence[_File], folder: Path, callback: Callback) -> None:
    for done, (name, write) in enumerate(files):
        callback(done, len(files), "Exporting")
        write(folder / name)
    callback(len(files), len(files), "Exporting")


def _report_files(outcome: Reported, callback: Callback) -> Iterator[_File]:
    for suffix in REPORT_SUFFIXES:
        yield f"report{suffix}", partial(save_report, outcome, callback=callback)
    blocks = build_report(outcome).blocks
    for number, table in enumerate((b for b in blocks if isinstance(b, Table)), 1):
        # Two tables of one report may share a title, but not a label.
        style = TableStyle(label=f"{default_label(table)}-{number}")
        named = table.of_database(outcome.dataset.name) if isinstance(outcome, Outcome) else table
        for suffix in TABLE_SUFFIXES:
            yield f"table-{number}-{slug(table.title)}{suffix}", partial(save_table, named, style)
    for number, figure in enumerate((b for b in blocks if isinstance(b, Figure)), 1):
        for suffix in (
            (".pdf", ".svg") if isinstance(figure, Pictures) else (".pdf", ".svg", ".csv")
        ):
            name = f"figure-{number}-{slug(figure.title)}{suffix}"
            yield name, partial(save_figure, figure, REPORT_STYLE)


def _score_files(run: RunResult, data: ExperimentData) -> Iterator[_File]:
    for number, result in enumerate(run.results, 1):
        for suffix in MATRIX_SUFFIXES:
            name = f"scores-{number}-{slug(result.label)}{suffix}"
            yield name, partial(save_scores, run, result, data)


def _database_folders(
    study: StudyResult, collections: Sequence[Collection | None], callback: Callback
) -> Iterator[_File]:
    def write(run: RunResult, collection: Collection, folder: Path) -> None:
        folder.mkdir()
        save_report(run, folder / "report.html", callback)
        try:
            data = data_of(run, collection, callback)
        except InputError as error:
            # Images that have gone since must not cost the other databases their export.
            write_bytes(folder / "no-scores.txt", f"{error}\n".encode("utf-8", "replace"))
        else:
            _write_all(list(_score_files(run, data)), folder, callback)

    for number, (database, collection) in enumerate(
        zip(study.databases, collections, strict=True), 1
    ):
        if database.comparison and collection:
            name = f"database-{number}-{slug(database.name)}"
            yield name, partial(write, database.comparison, collection)
