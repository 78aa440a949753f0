"""The report of score files, alone or beside runs."""

from tdcs_gui.experiment.provenance import software_versions
from tdcs_gui.experiment.scores.results import ScoreResults
from tdcs_gui.experiment.views.overlay import Overlay
from tdcs_gui.reports.blocks import Block, Number, Report, Table, Text


def score_report(overlay: Overlay) -> Report:
    scores = ScoreResults(overlay.files)
    blocks: list[Block] = [
        *(Text(f"{name}: {run.dataset}.") for name, run in overlay.named_runs),
        *map(Text, scores.reading),
        *(Text(note, "warning") for note in scores.notes),
        Text(overlay.finding()),
        overlay.table(),
        *(chart for chart in (overlay.open_set(log=True),) if chart.series),
        overlay.roc(log=True),
        overlay.det(),
        *(chart for chart in (overlay.cmc(),) if chart.series),
        *map(overlay.histogram, range(len(overlay.results))),
        _files_table(scores),
        Table("Versions", ["Software", "Version"], list(map(list, software_versions().items()))),
        Text("To rate these files again", "heading"),
        Text(scores.as_command(), "code"),
    ]
    return Report("Comparison of scores", blocks)


def _files_table(scores: ScoreResults) -> Table:
    columns = ["Name", "File", "Alike", "Genuine pairs", "Impostor pairs", "Missing"]
    rows: list[list[str | Number]] = []
    for result in scores.results:
        roc, file = result.evaluation.roc, result.file
        counts = roc.genuine, roc.impostors, result.summary.failed
        rows.append([result.label, file.title, file.alike, *(Number(n, 0) for n in counts)])
    return Table("Score files", columns, rows)
