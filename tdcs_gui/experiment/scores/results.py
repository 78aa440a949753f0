"""Several systems' score files, side by side."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from msgspec import structs

from tdcs_gui.core.metrics.significance import holm, mcnemar_test
from tdcs_gui.core.wording import some_of
from tdcs_gui.experiment.provenance import software_versions
from tdcs_gui.experiment.results_table import NOT_APPLICABLE, rates_table
from tdcs_gui.experiment.scores.result import FileResult, failures_json
from tdcs_gui.experiment.spec import shell_word
from tdcs_gui.reports.blocks import Number, Table

#: Columns of a run's table that only a method has.
_OF_METHODS = ("Features", "Fit (ms)")


@dataclass(frozen=True, eq=False)
class ScoreResults:
    """What `evaluate_scores` gives. Each result has the rates of a run's."""

    results: Sequence[FileResult]
    #: There is one split, so no correction for their overlap.
    test_to_train = 0.0

    @property
    def reading(self) -> list[str]:
        return [f"{r.label}: {' '.join(r.summary.reading)}" for r in self.results]

    @property
    def directions(self) -> str:
        """Which scores mean alike; of one file, with the reason."""
        if len(self.results) == 1:
            return self.results[0].summary.reading[-1]
        names: dict[str, list[str]] = {}
        for result in self.results:
            names.setdefault(result.file.alike.capitalize(), []).append(result.label)
        return " ".join(f"{way} means alike in {some_of(own)}." for way, own in names.items())

    @property
    def notes(self) -> list[str]:
        return [f"{result.label}: {note}" for result in self.results for note in result.notes]

    def p_values(self) -> list[float | None]:
        """McNemar's test of rank-1 against the first file, for those that have its probes."""
        first = self.results[0]
        digest, hits = first.summary.probes_digest, np.asarray(first.evaluation.hits)
        raw = {
            at: mcnemar_test(hits, own)
            for at, other in enumerate(self.results[1:], 1)
            if digest
            and other.summary.probes_digest == digest
            and (own := other.evaluation.hits) is not None
        }
        adjusted = dict(zip(raw, holm(list(raw.values())), strict=True)) if raw else {}
        return [adjusted.get(at) for at in range(len(self.results))]

    def rates(self) -> Table:
        """The rates, with any failures to acquire beside them."""
        table = rates_table(self.results)
        table = table.with_columns([name for name in table.columns if name not in _OF_METHODS])
        has_open_set = any(result.open_sets for result in self.results)
        if not (has_open_set or any(result.summary.failed for result in self.results)):
            return table
        rows = zip(table.rows, self.results, strict=True)
        return structs.replace(
            table,
            columns=[*table.columns, "FTA (%)"],
            rows=[[*row, Number(100 * result.failure_rate)] for row, result in rows],
            caption="A file's FTA is failure to acquire: the comparisons with no score, which no "
            "other rate includes."
            + " Its rank-1 is of the enrolled people's probes."
            * has_open_set,
        )

    def table(self) -> Table:
        table, tests = self.rates(), self.p_values()
        # Other systems' error rates are often far below one percent.
        rows = [list(map(_finer, row)) for row in table.rows]
        columns, caption = table.columns, table.caption
        if any(p is not None for p in tests):
            columns = [*columns, "p (rank-1)"]
            for row, p in zip(rows[1:], tests[1:], strict=True):
                row.append(
                    NOT_APPLICABLE if p is None else "< 0.001" if p < 0.001 else Number(p, 3)
                )
            rows[0].append("baseline")
            caption += (
                f" p is from McNemar's test against {self.results[0].label}, on the same probes, "
                "Holm-adjusted."
            )
        return structs.replace(table, columns=columns, rows=rows, caption=caption.strip())

    def to_json(self) -> dict[str, Any]:
        summaries = [result.summary for result in self.results]
        tested = zip(self.results, self.p_values(), strict=True)
        return {
            "dataset": {
                "images": max(summary.probes for summary in summaries) or None,
                "people": max(summary.people for summary in summaries) or None,
                "skipped": [],
            },
            "reading": self.reading,
            "results": [
                {**result.to_json(), "p_value": {"rank1": p, "eer": None}, "groups": []}
                for result, p in tested
            ],
            "failures_to_acquire": failures_json(self.results),
            "notes": self.notes,
            "settings": {"files": [asdict(result.file) for result in self.results]},
            "versions": software_versions(),
        }

    def as_command(self) -> str:
        """Tables come before pairs of lists, as they do in the command's results."""
        files = sorted((result.file for result in self.results), key=lambda f: bool(f.impostor))
        words = ["tdcs", "scores"]
        for file in files:
            first, *second = file.paths
            words += ["--genuine", first, "--impostor", *second] if second else [first]
        for file in files:
            words += [f"--name={file.name}"] if file.name[0] == "-" else ["--name", file.name]
            words += ["--alike", file.alike]
        return " ".join(map(shell_word, words))

    def as_python(self) -> str:
        files = "".join(f"    {result.file!r},\n" for result in self.results)
        return (
            "from tdcs_gui import ScoreFile, evaluate_scores\n\n"
            f"result = evaluate_scores(\n{files})\nprint(result)\n"
        )

    def __str__(self) -> str:
        return str(self.table())


def _finer(cell: str | Number) -> str | Number:
    return structs.replace(cell, digits=max(cell.digits, 2)) if isinstance(cell, Number) else cell
