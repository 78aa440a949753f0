"""What results remember of the dataset that they were measured on."""

from dataclasses import asdict, dataclass, field
from typing import Any

import xxhash

from tdcs_gui.core.wording import headcount, some_of
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.data.sources.base import Skipped, Source


@dataclass(frozen=True)
class DatasetSummary:
    name: str
    images: int
    people: list[str]
    color: bool
    synthetic: bool
    skipped: list[Skipped]
    #: Changes when any source picture does.
    content: str
    #: How the files were read and framed, as sentences.
    reading: list[str] = field(default_factory=list)
    #: The length of each vector, for a dataset of features; 0 for one of images.
    features: int = 0

    @classmethod
    def of(cls, source: Source, dataset: Dataset) -> "DatasetSummary":
        return cls(
            source.name,
            len(dataset.images),
            dataset.people,
            dataset.is_color,
            source.synthetic,
            list(dataset.skipped),
            xxhash.xxh3_64_hexdigest(b"".join(of_file for of_file, _ in dataset.digests)),
            list(dataset.reading),
            source.features,
        )

    @property
    def is_features(self) -> bool:
        return self.features > 0

    @property
    def left_out(self) -> list[str]:
        skipped = some_of((f"{s.path} ({s.reason})" for s in self.skipped), 3)
        return [f"Skipped: {skipped}."] if skipped else []

    @property
    def notes(self) -> list[str]:
        """How the data was read, and what was left out."""
        return [*self.reading, *self.left_out]

    def to_json(self) -> dict[str, Any]:
        skipped = [asdict(entry) for entry in self.skipped]
        return {"images": self.images, "people": len(self.people), "skipped": skipped}

    def __str__(self) -> str:
        noun = "colour image" if self.color else "gray image"
        noun = f"{self.features}-feature vector" if self.is_features else noun
        skipped = f", {len(self.skipped):,} skipped" if self.skipped else ""
        return f"{self.name}: {headcount(self.images, len(self.people), noun)}{skipped}"
