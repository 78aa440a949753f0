"""Several comparisons and score files, drawn and tabulated as one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import structs

from tdcs_gui.data.protocols.registry import split_in_words
from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.results_table import NOT_APPLICABLE, rates_table
from tdcs_gui.experiment.scores.result import FileResult, with_looks
from tdcs_gui.experiment.scores.results import ScoreResults
from tdcs_gui.experiment.views import run_charts
from tdcs_gui.experiment.views.finding import finding, unpaired_finding
from tdcs_gui.experiment.views.open_set import open_set_chart
from tdcs_gui.reports.blocks import Chart, Table
from tdcs_gui.reports.looks import looks_of

#: Thresholds over all curves, and for each. More would take over a frame to paint.
_ALL_DETAIL, _LEAST_DETAIL = 4000, 300


@dataclass(frozen=True, eq=False)
class Overlay:
    #: One run is shown as it is. Of several, each method's label starts with its run's name.
    runs: Sequence[RunResult]
    names: Sequence[str]
    #: They follow the runs' results.
    files: Sequence[FileResult] = ()

    @classmethod
    def of(
        cls, runs: Sequence[RunResult], names: Sequence[str], files: Sequence[FileResult] = ()
    ) -> "Overlay":
        methods = [MethodSpec.parse(r.variant.method).name for run in runs for r in run.results]
        files = with_looks(files, methods)
        if len(runs) == 1:
            return cls(runs, names, files)
        looks = iter(looks_of(methods))

        def named(result: MethodResult, name: str) -> MethodResult:
            spec = MethodSpec.parse(result.variant.method)
            label = result.variant.label.removesuffix(f" · {result.variant.framing}")
            color, dashes = next(looks)
            method = str(replace(spec, label=f"{name}: {label}"))
            variant = replace(result.variant, method=method, color=color, dashes=dashes)
            return replace(result, variant=variant)

        renamed = [
            replace(run, results=[named(result, name) for result in run.results])
            for run, name in zip(runs, names, strict=True)
        ]
        return cls(renamed, names, files)

    @property
    def results(self) -> list[MethodResult]:
        return [result for part in self._parts for result in part.results]

    @property
    def named_runs(self) -> list[tuple[str, RunResult]]:
        return list(zip(self.names, self.runs, strict=True))

    @property
    def _parts(self) -> list[run_charts.Compared]:
        return [*self.runs, *([ScoreResults(self.files)] if self.files else [])]

    @cached_property
    def paired(self) -> RunResult | None:
        """All the runs as one, if they were tested on the same images."""
        if len(self.runs) < 2:
            return next(iter(self.runs), None)
        first, *others = self.runs
        if not all(_same_tests(first, other) for other in others):
            return None
        results = [result for run in self.runs for result in run.results]
        return replace(first, results=results, spec=replace(first.spec, baseline=""))

    def histogram(self, index: int) -> Chart:
        """Of the result with this index."""
        if isinstance(result := self.results[index], FileResult):
            return run_charts.file_histogram_chart(result)
        runs = [run for run in self.runs for _ in run.results]
        return run_charts.histogram_chart(runs[index], result)

    def finding(self) -> str:
        if self.files:
            return self._finding_with_files()
        return finding(self.paired) if self.paired else unpaired_finding(self.results)

    def _finding_with_files(self) -> str:
        """By EER, which every file has."""
        best, *others = sorted(self.results, key=lambda result: result.eer)
        if not others:
            rank1 = f"{best.rank1:.1%} rank-1 and " if best.is_ranked else ""
            return f"{best.label} has {rank1}{best.eer:.2%} EER."
        digests = {file.summary.probes_digest for file in self.files}
        is_paired = not self.runs and len(digests) == 1 and all(digests)
        lead = (
            f"{best.label} and {others[0].label} tie at {best.eer:.2%} EER"
            if best.eer == others[0].eer
            else f"{best.label} has the lowest EER, {best.eer:.2%}"
        )
        return f"{lead}." if is_paired else f"{lead}, but the results may be of different tests."

    def table(self) -> Table:
        if not self.files:
            return self._runs_table()
        files = ScoreResults(self.files)
        return _stacked(self._runs_table(), files.rates()) if self.runs else files.table()

    def _runs_table(self) -> Table:
        if self.paired:
            return self.paired.table()
        caption = " ".join(
            f"{name}: {run.dataset.name}, {split_in_words(run.spec.split)}."
            for name, run in self.named_runs
        )
        results = [result for run in self.runs for result in run.results]
        return structs.replace(rates_table(results), caption=caption)

    def roc(self, *, log: bool) -> Chart:
        return _joined([self._roc(run, log=log) for run in self._parts])

    def det(self) -> Chart:
        return _joined([run_charts.det_chart(run, self._roc(run, log=True)) for run in self._parts])

    def _roc(self, run: run_charts.Compared, *, log: bool) -> Chart:
        detail = max(_LEAST_DETAIL, _ALL_DETAIL // len(self.results))
        return run_charts.roc_chart(run, log=log, detail=min(detail, run_charts.MOST_THRESHOLDS))

    def open_set(self, *, log: bool) -> Chart:
        return open_set_chart(self.results, log=log)

    def cmc(self) -> Chart:
        charts = [run_charts.cmc_chart(run) for run in self._parts]
        return _joined([chart for chart in charts if chart.series] or charts)


def _same_tests(first: RunResult, other: RunResult) -> bool:
    return (
        first.dataset.content == other.dataset.content
        and first.design.sampling == other.design.sampling
        and np.array_equal(first.first_split.probes, other.first_split.probes)
        and all(map(np.array_equal, first.tested_people, other.tested_people))
    )


def _stacked(runs: Table, files: Table) -> Table:
    """A file has no p-value, since it is not known to share a run's probes."""
    columns = list(dict.fromkeys([*runs.columns, *files.columns]))
    named = (dict(zip(t.columns, row, strict=True)) for t in (runs, files) for row in t.rows)
    return structs.replace(
        runs,
        columns=columns,
        rows=[[cells.get(name, NOT_APPLICABLE) for name in columns] for cells in named],
        caption=f"{runs.caption} {files.caption}".strip(),
    )


def _joined(charts: Sequence[Chart]) -> Chart:
    """On the axes that reach lowest, which hold every curve."""
    return structs.replace(
        charts[0],
        x=min((chart.x for chart in charts), key=lambda axis: axis.limits or ()),
        y=min((chart.y for chart in charts), key=lambda axis: axis.limits or ()),
        series=[series for chart in charts for series in chart.series],
        caption=" ".join(dict.fromkeys(chart.caption for chart in charts)).strip(),
    )
