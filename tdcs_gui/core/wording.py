"""Counts, lists and sizes as the user reads and types them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence


def counted(count: int, singular: str, plural: str = "") -> str:
    """Return "1 image" or "1,200 images"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def headcount(images: int, people: int, noun: str = "image") -> str:
    """Return "750 images of 50 people"."""
    return f"{counted(images, noun)} of {counted(people, 'person', 'people')}"


def some_of(names: Iterable[object], most: int = 5) -> str:
    """Join the first few names and say how many more there are."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def listed(texts: Sequence[str]) -> str:
    """Return "a, b and c"."""
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def shape_text(sizes: Sequence[int], sign: str = "×") -> str:
    """Return "32×32" for (32, 32)."""
    return sign.join(str(size) for size in sizes)


def text_width(text: str) -> int:
    """In terminal columns: two for a Chinese, Japanese or Korean character, none for a mark."""
    if text.isascii():
        return len(text)
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def parse_shape(text: str) -> tuple[int, ...]:
    """Read "10x10x3". Raises `ValueError` for anything else."""
    return tuple(int(part) for part in re.split("[xX×]", text))
