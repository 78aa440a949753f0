"""A question, its answer, and the evidence."""

from dataclasses import dataclass, replace
from typing import Any

from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.provenance import with_provenance
from tdcs_gui.experiment.spec import QUESTIONS, Experiment, Question
from tdcs_gui.reports.blocks import Block, Table


def as_asked(spec: Experiment) -> Experiment:
    """The experiment without the settings that a question fixes itself."""
    fixed: dict[str, Any] = {"select": "validation", "measure": "rank1", "baseline": "", "by": ""}
    return replace(spec, crops=spec.crops[:1], over=(), degrade=(), **fixed)


@dataclass(frozen=True, kw_only=True)
class Inquiry:
    question: Question
    #: The answer in a few words, and then in full.
    verdict: str
    answer: str
    blocks: list[Block]
    spec: Experiment
    dataset: DatasetSummary
    notes: list[str]
    versions: dict[str, str]

    @property
    def title(self) -> str:
        return QUESTIONS[self.question]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    def to_json(self) -> dict[str, Any]:
        said = {"question": self.question, "verdict": self.verdict, "answer": self.answer}
        return with_provenance(self, **said, tables=[table.to_json() for table in self.tables])

    def __str__(self) -> str:
        tables = (f"{table}\n{table.caption}" for table in self.tables)
        return "\n\n".join([f"{self.title} {self.answer}", *tables])
