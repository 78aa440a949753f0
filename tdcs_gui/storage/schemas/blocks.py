"""The tables, figures and claims that a reproduction is stored as."""

from typing import Annotated, Literal

from msgspec import Meta

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.storage.schemas.base import Color, Finite, Positive, Record, are_within, has_shape


class Text(Record, tag="Text"):
    text: str
    style: Literal["heading", "paragraph", "warning", "code"]


class Number(Record):
    value: float
    digits: Annotated[int, Meta(ge=0, le=20)]
    spread: float | None
    remark: str


class Table(Record, tag="Table"):
    title: str
    columns: list[str]
    rows: list[list[str | Number]]
    caption: str

    def is_whole(self) -> bool:
        return all(len(row) == len(self.columns) for row in self.rows)


class Claim(Record, tag="Claim"):
    statement: str
    holds: bool | None
    evidence: str


class Axis(Record):
    label: str
    scale: Literal["linear", "log", "probit"]
    limits: tuple[Finite, Finite] | None
    rate: bool
    whole: bool
    names: list[str] | None


class Series(Record):
    label: str
    x: Array
    y: Array
    color: Color
    dashes: tuple[Positive, ...]
    band: tuple[Array, Array, Array] | None
    marks: Array | None

    def is_whole(self) -> bool:
        return (
            all(has_shape(values, self.x.size) for values in (self.x, self.y))
            and (not self.band or all(has_shape(edge, self.band[0].size) for edge in self.band))
            and (self.marks is None or are_within(self.marks, 0, self.x.size - 1))
        )


class Chart(Record, tag="Chart"):
    title: str
    x: Axis
    y: Axis
    series: list[Series]
    caption: str
    levels: list[tuple[Finite, str]]


class HeatMap(Record, tag="HeatMap"):
    title: str
    x: Axis
    y: Axis
    values: Array
    value_axis: Axis
    caption: str

    def is_whole(self) -> bool:
        return has_shape(
            self.values, *(len(a.names) if a.names else None for a in (self.y, self.x))
        )


class Pictures(Record, tag="Pictures"):
    title: str
    rows: list[list[tuple[str, Array]]]
    caption: str

    def is_whole(self) -> bool:
        images = (image for row in self.rows for _, image in row)
        return bool(self.rows and all(self.rows)) and all(
            image.size
            and (
                has_shape(image, None, None)
                or (has_shape(image, None, None, 3) and image.dtype == "uint8")
            )
            for image in images
        )


class Scatter(Record, tag="Scatter"):
    title: str
    x: Axis
    y: Axis
    points: Array
    labels: list[str]
    colors: list[Color]
    tested: Array
    edges: Array
    caption: str

    def is_whole(self) -> bool:
        count = len(self.labels)
        return (
            has_shape(self.points, count, 2)
            and self.tested.shape == (count,) == (len(self.colors),)
            and are_within(self.edges, 0, count - 1, None, 2)
        )


Block = Text | Table | Claim | Chart | HeatMap | Pictures | Scatter
