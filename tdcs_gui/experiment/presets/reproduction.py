"""What a preset produces."""

from dataclasses import dataclass
from typing import Any

from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.presets.gray_labels import with_gray_labels
from tdcs_gui.experiment.provenance import with_provenance
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.reports.blocks import Block, Claim, Table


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

    def __post_init__(self) -> None:
        if self.dataset.color:
            object.__setattr__(self, "blocks", with_gray_labels(self.preset, self.blocks))

    @property
    def claims(self) -> list[Claim]:
        return [block for block in self.blocks if isinstance(block, Claim)]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    def to_json(self) -> dict[str, Any]:
        tables = [table.to_json() for table in self.tables]
        claims = [
            {"claim": c.statement, "holds": c.holds, "evidence": c.evidence} for c in self.claims
        ]
        return with_provenance(self, preset=self.preset, tables=tables, claims=claims)

    def __str__(self) -> str:
        tables = [f"{table.title}\n{table}\n{table.caption}".strip() for table in self.tables]
        claims = [
            f"{claim.verdict}: {claim.statement}\n  {claim.evidence}" for claim in self.claims
        ]
        return "\n\n".join([self.title, *tables, *claims])
