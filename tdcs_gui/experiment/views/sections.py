"""The tables and figures that a report gives of a comparison or a sweep."""

from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.experiment.views import run_charts, run_tables
from tdcs_gui.experiment.views.color import color_spaces, color_table
from tdcs_gui.experiment.views.finding import finding, sweep_finding
from tdcs_gui.experiment.views.groups import groups_chart, groups_finding
from tdcs_gui.experiment.views.open_set import open_set_chart
from tdcs_gui.experiment.views.sweep import sweep_figures
from tdcs_gui.reports.blocks import Block, Text


def comparison_blocks(run: RunResult, *, brief: bool = False) -> list[Block]:
    """`brief` keeps to what a study gives of each of its databases."""
    roc = run_charts.roc_chart(run)
    blocks: list[Block] = [
        Text(finding(run)),
        run.table(),
        *([open_set_chart(run.results)] if run.results[0].open_sets else []),
        roc,
        *([] if brief else [run_charts.det_chart(run, roc)]),
        *([run_charts.cmc_chart(run)] if run.results[0].is_ranked else []),
    ]
    if table := run.groups_table():
        blocks += [Text(groups_finding(run)[0]), table, groups_chart(run), groups_chart(run, "far")]
    return blocks if brief else [*blocks, *_details(run)]


def _details(run: RunResult) -> list[Block]:
    blocks: list[Block] = [
        *(run_charts.histogram_chart(run, result) for result in run.results),
        *(
            chart
            for chart in run_charts.convergence_charts(run_charts.steps_of(run))
            if chart.series
        ),
    ]
    if len(spaces := color_spaces(run)) > 1:
        blocks.append(color_table(spaces))
    return [*blocks, run_tables.people_table(run)] if run.results[0].is_ranked else blocks


def sweep_blocks(sweep: SweepResult) -> list[Block]:
    return [
        Text(sweep_finding(sweep)),
        *sweep_figures(sweep),
        *filter(None, [sweep.samples]),
        sweep.table(),
    ]
