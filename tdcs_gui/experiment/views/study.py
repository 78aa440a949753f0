"""What a study found, in a sentence, and as the blocks of a report."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tdcs_gui.core.wording import counted, shape_text
from tdcs_gui.data.protocols.registry import split_in_words
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.studies.result import RATES, DatabaseResult, StudyResult
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.experiment.views.run_charts import roc_chart
from tdcs_gui.experiment.views.sections import comparison_blocks, sweep_blocks
from tdcs_gui.reports.blocks import Block, Chart, Claim, Number, Pictures, Table, Text

#: Enough thresholds for a small plot.
_DETAIL = 250


class RowChart(NamedTuple):
    chart: Chart
    #: For each of its curves, the index into the study's rows.
    rows: list[int]


def study_finding(study: StudyResult) -> str:
    """Who has the best mean rank, and on how many databases it is first."""
    rate = study.rates[0]
    noun = RATES[rate] if RATES[rate][1].isupper() else RATES[rate].lower()
    if not (rankings := study.mean_ranks(rate)):
        ran = sum(database.comparison is not None for database in study.databases)
        return f"Results on {counted(ran, 'database')}, with too few methods in common for ranks."
    best, leaders = _leaders(study)
    where = study.databases_in(rankings[0])
    if len(leaders) > 1:
        names = " and ".join(study.rows[at].label for at in leaders)
        return f"{names} share the best mean rank by {noun}, {best:.2f} on {where}."
    scores = study.scores(rate).round(12)
    own = np.flatnonzero(~np.isnan(scores[leaders[0]]))
    wins = np.count_nonzero(scores[leaders[0], own] == np.nanmax(scores[:, own], axis=0))
    lead = (
        f"{study.rows[leaders[0]].label} has the best mean rank by {noun}, {best:.2f} on {where}."
    )
    return lead + f" It is first, alone or tied, on {wins} of {len(own)} databases." * (
        len(own) > 1
    )


def study_headline(study: StudyResult) -> str:
    """The leader and its mean rank, in a few words."""
    if not study.mean_ranks(study.rates[0]):
        return "No ranks"
    best, leaders = _leaders(study)
    return f"Mean rank {best:.2f} · {', '.join(study.rows[at].label for at in leaders)}"


def databases_table(study: StudyResult) -> Table:
    rows: list[list[str | Number]] = [
        [
            database.name,
            _kind_of(run),
            split_in_words(run.spec.split),
            Number(len(run.tested_people), 0),
            Number(run.dataset.images, 0),
            Number(len(run.dataset.people), 0),
        ]
        for database in study.databases
        if (run := database.comparison)
    ]
    columns = ["Database", "Input", "Protocol", "Splits", "Images", "People"]
    return Table("Databases", columns, rows)


def _kind_of(run: RunResult) -> str:
    if run.dataset.is_features:
        return "features"
    color = "colour" if run.dataset.color else "gray"
    return f"{shape_text(run.spec.size)} {color}" + ", synthetic" * run.dataset.synthetic


def database_blocks(database: DatabaseResult) -> list[Block]:
    """Its comparison in brief and its curves, with titles that tell them from the others'."""
    if database.comparison is None:
        return []
    curves = [figure for sweep in database.sweeps for figure in _curve_figures(sweep)]

    def named(block: Block) -> Block:
        if isinstance(block, Text | Claim):
            return block
        caption = block.caption.removeprefix(f"{database.name}, ")
        title = f"{block.title} on {database.name}"
        return replace(block, title=title, caption=caption[:1].upper() + caption[1:])

    return list(map(named, (*comparison_blocks(database.comparison, brief=True), *curves)))


def database_charts(study: StudyResult, index: int) -> dict[str, RowChart]:
    """A database's curves and its ROC, by titles that are the same on all the databases."""
    database = study.databases[index]
    if (run := database.comparison) is None:
        return {}

    def rows(methods: Iterable[str]) -> list[int]:
        wanted = set(methods)
        return [
            at for at, row in enumerate(study.rows) if row.results[index] and row.method in wanted
        ]

    charts = [
        (chart, rows(variant.method for variant in sweep.variants))
        for sweep in database.sweeps
        for chart in _curve_figures(sweep)
        if isinstance(chart, Chart)
    ]
    roc = roc_chart(run, bands=False, detail=_DETAIL)
    charts.append((roc, rows(result.variant.method for result in run.results)))
    return {
        chart.title: RowChart(replace(chart, title=f"{chart.title} on {database.name}"), own)
        for chart, own in charts
    }


def _curve_figures(sweep: SweepResult) -> list[Chart | Pictures]:
    """The chart, with the finding in its caption, and any sample faces."""
    blocks = sweep_blocks(sweep)
    texts = [block.text for block in blocks if isinstance(block, Text)]
    (chart,) = (block for block in blocks if isinstance(block, Chart))
    title = chart.title if sweep.is_robustness else f"Sweep over {sweep.axes[0].noun}"
    chart = replace(chart, title=title, caption=" ".join([*texts, chart.caption]).strip())
    return [chart, *(block for block in blocks if isinstance(block, Pictures))]


def _leaders(study: StudyResult) -> tuple[float, list[int]]:
    means = study.mean_ranks(study.rates[0])[0].means
    best = float(np.nanmin(means))
    return best, np.flatnonzero(means == best).tolist()
