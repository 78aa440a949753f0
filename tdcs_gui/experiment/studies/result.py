"""What a study found."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.wording import counted
from tdcs_gui.experiment.labels import swept_label
from tdcs_gui.experiment.method_result import REPORTED_FARS, REPORTED_FPIRS, MethodResult
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.results_table import NOT_APPLICABLE, UNRESOLVED
from tdcs_gui.experiment.spec import MEASURE_NAMES, Experiment
from tdcs_gui.experiment.studies.ranks import MeanRanks, mean_ranks
from tdcs_gui.experiment.studies.settings import looks_in, names_of
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.reports.blocks import Number, Table, percent

_FPIRS = {f"dir_at_{fpir}": fpir for fpir in REPORTED_FPIRS}
#: The rates that a study tabulates, with their titles.
RATES = {
    "rank1": MEASURE_NAMES["rank1"],
    "accuracy": "Pair accuracy",
    **{name: f"DIR at {fpir:.0%} FPIR" for name, fpir in _FPIRS.items()},
    "eer": MEASURE_NAMES["eer"],
    "tar": MEASURE_NAMES["tar"],
}


@dataclass(frozen=True, kw_only=True)
class Gap:
    """A result that is missing, and why."""

    reason: str
    #: Empty if all methods lack it.
    method: str = ""
    #: The axis of the curve that lacks it; empty for the comparison.
    over: str = ""
    #: What would make it possible, such as "colour" for TDCS on gray images. Empty if it failed.
    needs: str = ""

    @property
    def is_failure(self) -> bool:
        return not self.needs


@dataclass(frozen=True, kw_only=True)
class DatabaseResult:
    name: str
    #: As it was asked for, with all the study's methods and curves.
    spec: Experiment
    #: Of the methods that ran; None if none did.
    comparison: RunResult | None
    sweeps: list[SweepResult]
    gaps: list[Gap]
    #: Whether any of it was kept from an earlier start of the study.
    resumed: bool = False

    def respecified(self, change: Callable[[Experiment], Experiment]) -> "DatabaseResult":
        run = self.comparison and replace(self.comparison, spec=change(self.comparison.spec))
        sweeps = [replace(sweep, spec=change(sweep.spec)) for sweep in self.sweeps]
        return replace(self, spec=change(self.spec), comparison=run, sweeps=sweeps)

    def gap_of(self, method: str) -> Gap | None:
        return next((g for g in self.gaps if not g.over and g.method in ("", method)), None)

    def to_json(self) -> dict[str, Any]:
        reasons = dict.fromkeys(gap.reason for gap in self.gaps)
        return {
            "name": self.name,
            "error": None if self.comparison else " ".join(reasons),
            **(self.comparison.to_json() if self.comparison else {"results": []}),
            "sweeps": [sweep.to_json() for sweep in self.sweeps],
            "gaps": [asdict(gap) for gap in self.gaps],
            "resumed": self.resumed,
        }


class Row(NamedTuple):
    """One method on one of the crop sets, across the databases."""

    method: str
    label: str
    results: list[MethodResult | None]
    color: str
    dashes: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class StudyResult:
    """The same methods on several databases. Printing it gives its tables."""

    databases: list[DatabaseResult]
    versions: dict[str, str]

    @property
    def spec(self) -> Experiment:
        """The first database's. All have its methods, curves and measure."""
        return self.databases[0].spec

    @property
    def specs(self) -> list[Experiment]:
        """Those that repeat it, with the databases' names where their paths would give others."""
        specs, names = [own.spec for own in self.databases], [own.name for own in self.databases]
        if names_of(specs) == names:
            return specs
        return [replace(spec, database=name) for spec, name in zip(specs, names, strict=True)]

    @property
    def failures(self) -> list[Gap]:
        return [gap for database in self.databases for gap in database.gaps if gap.is_failure]

    @cached_property
    def rows(self) -> list[Row]:
        rows = []
        looks = looks_in(max((d.spec for d in self.databases), key=lambda spec: len(spec.crops)))
        for method in self.spec.methods:
            found = [
                [r for r in d.comparison.results if r.variant.method == method]
                if d.comparison
                else []
                for d in self.databases
            ]
            sets = max(1, *map(len, found))
            for at in range(sets):
                results = [own[at] if at < len(own) else None for own in found]
                label = self.label_of(method)
                if sets > 1:
                    label += " · " + "/".join(
                        dict.fromkeys(r.variant.framing for r in results if r)
                    )
                label += ", optimistic" * any(r.optimistic for r in results if r)
                rows.append(Row(method, label, results, *looks[method][at]))
        return rows

    def label_of(self, method: str) -> str:
        """As it was asked for, since the settings that ran may differ between the databases."""
        color = any(d.comparison.dataset.color for d in self.databases if d.comparison)
        return swept_label(MethodSpec.parse(method), (), color=color)

    @cached_property
    def rates(self) -> list[str]:
        """Those that some database has, the most telling first."""
        covered = {rate: self._has(rate).sum() for rate in RATES}
        usual = max(("rank1", "accuracy"), key=covered.__getitem__)
        first = usual if self.spec.measure == "rank1" else self.spec.measure
        return [rate for rate in dict.fromkeys([first, *RATES]) if covered[rate]]

    def _has(self, rate: str) -> Array:
        """For each database, whether any method has this rate on it."""
        return np.asarray((~np.isnan(self.means(rate))).any(axis=0))

    def means(self, rate: str = "rank1") -> Array:
        """Of shape (rows, databases), with NaN where there is none."""
        return np.array([[_per_split(r, rate).mean() for r in row.results] for row in self.rows])

    def mean_ranks(self, rate: str = "rank1") -> list[MeanRanks]:
        """Of one of `rates`. There are two if a method lacks it on some database."""
        return mean_ranks(self.scores(rate))

    def scores(self, rate: str) -> Array:
        """The `means` that can be compared, with the sign that makes the highest the best."""
        scores = self.means(rate) * (-1 if rate == "eer" else 1)
        scores[self._unranked(rate)] = np.nan
        return scores

    def _unranked(self, rate: str) -> list[int]:
        """The rows whose scores are of people, if others' are of pairs of images."""
        kinds = [{r.scores_people for r in row.results if r} for row in self.rows]
        mixed = rate in ("eer", "tar", "accuracy") and {False} in kinds
        return [at for at, kind in enumerate(kinds) if mixed and True in kind]

    def table(self, rate: str = "") -> Table:
        """Methods by databases, with mean ranks. By default of the first of `rates`."""
        rate = rate or self.rates[0]
        rankings, has_rate = self.mean_ranks(rate), self._has(rate)
        # A database whose protocol has no such rate has no column.
        shown = {
            at: database
            for at, database in enumerate(self.databases)
            if has_rate[at] or database.comparison is None or rate == "tar"
        }
        names = [database.name for database in shown.values()]
        headings = [
            f"Mean rank, {len(own.databases)} databases" if at else "Mean rank"
            for at, own in enumerate(rankings)
        ]
        rows: list[list[str | Number]] = [
            [
                row.label,
                *(_cell(database, row, row.results[n], rate) for n, database in shown.items()),
                *(
                    NOT_APPLICABLE if np.isnan(own.means[at]) else Number(float(own.means[at]), 2)
                    for own in rankings
                ),
            ]
            for at, row in enumerate(self.rows)
        ]
        unranked = self._unranked(rate)
        better = dict.fromkeys([] if unranked else names, -1 if rate == "eer" else 1)
        return Table(
            f"{RATES[rate]} (%)",
            ["Method", *names, *headings],
            rows,
            " ".join(self._caption(rows, dict(zip(headings, rankings, strict=True)), unranked)),
            better | dict.fromkeys(headings, -1),
        )

    def _caption(
        self, rows: list[list[str | Number]], rankings: dict[str, MeanRanks], unranked: list[int]
    ) -> list[str]:
        sentences = []
        if any(isinstance(cell, Number) and cell.spread is not None for r in rows for cell in r):
            sentences.append("Mean ± standard deviation over splits.")
        for heading, ranking in rankings.items():
            count = int(np.count_nonzero(~np.isnan(ranking.means)))
            among = _all_of(count) if count == len(rows) else f"{count} of the {len(rows)}"
            sentences.append(
                f"“{heading}” is among {among} methods, on {self.databases_in(ranking)}."
            )
        if rankings:
            sentences.append("The best has rank 1, and ties share their ranks.")
        elif len(rows) > 1:
            sentences.append("Too few methods have this rate in common for ranks.")
        if unranked:
            labels = ", ".join(self.rows[at].label for at in unranked)
            sentences.append(f"Not ranked, since they score people and not pairs: {labels}.")
        return sentences

    def databases_in(self, ranking: MeanRanks) -> str:
        *others, last = (self.databases[at].name for at in ranking.databases)
        if others and len(ranking.databases) == len(self.databases):
            return f"{_all_of(len(self.databases))} databases"
        return f"{', '.join(others)} and {last}" if others else last

    def gap_notes(self, database: DatabaseResult, *, failures: bool) -> list[str]:
        """A sentence for each cause of this database's failures, or of its other gaps."""
        methods: dict[tuple[str, str], list[str]] = {}
        for gap in (gap for gap in database.gaps if gap.is_failure == failures):
            labels = methods.setdefault((gap.over, gap.reason), [])
            labels += [self.label_of(gap.method)] if gap.method else []
        notes = []
        for (over, reason), labels in methods.items():
            curve = f"the curve over {over.partition('=')[0]}" if over else ""
            where = f"{'Failed' if failures else 'Left out'} on {database.name}"
            what = " in ".join(filter(None, [", ".join(labels), curve]))
            notes.append(f"{where}: {what}. {reason}" if what else f"{where}. {reason}")
        return notes

    def notes_on(self, *, failures: bool) -> list[str]:
        return [note for own in self.databases for note in self.gap_notes(own, failures=failures)]

    @property
    def notes(self) -> list[str]:
        """Why results are missing."""
        return [*self.notes_on(failures=True), *self.notes_on(failures=False)]

    @property
    def extent(self) -> str:
        return counted(len(self.databases), "database")

    def to_json(self) -> dict[str, Any]:
        def listed(values: Array) -> Any:
            return np.ma.masked_invalid(values).tolist()

        tables = {
            rate: {
                "values": listed(self.means(rate)),
                "ranks": [
                    {
                        "mean_rank": listed(own.means),
                        "databases": [self.databases[at].name for at in own.databases],
                    }
                    for own in self.mean_ranks(rate)
                ],
            }
            for rate in self.rates
        }
        return {
            "methods": [{"method": row.method, "label": row.label} for row in self.rows],
            "databases": [database.to_json() for database in self.databases],
            "tables": tables,
            "notes": self.notes,
            "versions": self.versions,
        }

    def __str__(self) -> str:
        tables = map(self.table, self.rates)
        return "\n\n".join(f"{t.title}\n{t}\n{t.caption}".rstrip() for t in tables)


def _all_of(count: int) -> str:
    return "both" if count == 2 else f"all {count}"


def _per_split(result: MethodResult | None, rate: str) -> Array:
    if result is None or (rate == "rank1" and not result.is_ranked):
        return np.full(1, np.nan)
    if rate in _FPIRS:
        return result.dir_per_split(_FPIRS[rate])
    return result.per_split(REPORTED_FARS[0] if rate == "tar" else rate)


def _cell(
    database: DatabaseResult, row: Row, result: MethodResult | None, rate: str
) -> str | Number:
    if result is None:
        gap = database.gap_of(row.method)
        return NOT_APPLICABLE if gap is None else f"needs {gap.needs}" if gap.needs else "failed"
    values = _per_split(result, rate)
    if np.isnan(values).any():
        return UNRESOLVED if rate == "tar" else NOT_APPLICABLE
    return percent(values)
