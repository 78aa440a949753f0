"""What a preset produces, and the bench on which it runs its experiments."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from tdcs_gui.core.progress import Watch
from tdcs_gui.core.resources import resource
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.loading import ExperimentData, load_data
from tdcs_gui.experiment.reports.blocks import Block, Claim, Number, Table
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.runner import run_experiment
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.tasks import Jobs


@cache
def published() -> dict[str, Any]:
    """The values printed in the papers."""
    return tomllib.loads(resource("published.toml").read_text("utf-8"))


def looks_like(database: str, dataset: Dataset) -> bool:
    """Whether the dataset has the names and counts of one of the papers' databases."""
    people, sizes = len(dataset.people), np.bincount(dataset.codes)
    if database == "AR":
        return dataset.is_color and all(re.fullmatch(r"[MW]-\d+", p, re.I) for p in dataset.people)
    expected = {"Georgia Tech": (True, 50, 15), "ORL": (False, 40, 10), "YaleB": (False, 38, 64)}
    return (dataset.is_color, people, sizes.max()) == expected[database]


@dataclass(frozen=True)
class Reproduction:
    """A paper's experiment, measured here and set beside what the paper reports."""

    preset: str
    title: str
    spec: Experiment
    dataset: DatasetSummary
    blocks: list[Block]
    notes: list[str]
    versions: dict[str, str]

    @property
    def claims(self) -> list[Claim]:
        return [block for block in self.blocks if isinstance(block, Claim)]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    def to_json(self) -> dict[str, Any]:
        def cell(value: str | Number) -> object:
            if isinstance(value, str):
                return value
            return {"value": value.value, "std": value.spread, "remark": value.remark}

        return {
            "preset": self.preset,
            "dataset": self.dataset.to_json(),
            "tables": [
                {
                    "title": t.title,
                    "columns": t.columns,
                    "rows": [list(map(cell, r)) for r in t.rows],
                }
                for t in self.tables
            ],
            "claims": [
                {"claim": c.statement, "holds": c.holds, "evidence": c.evidence}
                for c in self.claims
            ],
            "notes": self.notes,
            "settings": asdict(self.spec),
            "versions": self.versions,
        }

    def __str__(self) -> str:
        tables = [f"{table.title}\n{table}\n{table.caption}".strip() for table in self.tables]
        claims = [
            f"{claim.verdict}: {claim.statement}\n  {claim.evidence}" for claim in self.claims
        ]
        return "\n\n".join([self.title, *tables, *claims])


@dataclass
class Bench:
    """Runs variations of one experiment, under one progress bar, and gathers their notes."""

    database: str
    spec: Experiment
    data: ExperimentData
    watch: Watch
    jobs: Jobs
    #: How many runs the preset will make.
    planned: int = 1
    notes: list[str] = field(default_factory=list)
    _finished: int = 0

    def run(self, methods: Sequence[str], *, timed: bool = False, **changes: Any) -> RunResult:
        """`timed` runs one fit at a time, so that none slows another."""
        spec = replace(self.spec, methods=methods, **changes)
        reached = 0

        def watch(done: int, total: int, text: str) -> None:
            nonlocal reached
            reached = max(reached, 99 * done // max(total, 1))
            self.watch(100 * self._finished + reached, 100 * self.planned, f"{text}, {spec.split}")

        data = (
            self.data
            if spec.size == self.spec.size
            else load_data(spec, self.data.collection, watch)
        )
        result = run_experiment(spec, watch=watch, jobs=1 if timed else self.jobs, data=data)
        self._finished += 1
        self.notes += [note for note in result.notes if note not in self.notes]
        return result
