"""How rated score files become the records of a project, and come back."""

from tdcs_gui.experiment.scores.result import FileResult, FileSummary
from tdcs_gui.project.format import RECORDS
from tdcs_gui.storage.schemas import scores


def store_score_file(result: FileResult) -> scores.ScoreFile:
    summary = RECORDS.store_as(scores.FileSummary, result.summary)
    return RECORDS.store_as(scores.ScoreFile, result, summary=summary)


def restore_score_file(stored: scores.ScoreFile) -> FileResult:
    summary = RECORDS.restore_as(FileSummary, stored.summary)
    return FileResult.of(stored.label, summary, RECORDS.restore(stored.evaluation), stored.notes)
