"""What a project keeps of a score file: its rates, and not the scores themselves."""

from typing import Annotated

from msgspec import Meta

from tdcs_gui.storage.schemas.base import Count, Record
from tdcs_gui.storage.schemas.outcomes import Evaluation


class FileSummary(Record):
    paths: Annotated[list[str], Meta(min_length=1, max_length=2)]
    is_high_alike: bool
    failed: Count
    people: Count
    probes: Count
    probes_digest: str
    reading: Annotated[list[str], Meta(min_length=1)]


class ScoreFile(Record):
    label: str
    summary: FileSummary
    evaluation: Evaluation
    notes: list[str]
