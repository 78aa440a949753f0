"""Small pieces of phrasing shared by messages."""

from collections.abc import Iterable, Sequence


def counted(count: int, singular: str, plural: str = "") -> str:
    """Return "1 image" or "1,200 images"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def some_of(names: Iterable[object], most: int = 5) -> str:
    """Join the first few names and say how many more there are."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def by(sizes: Sequence[int], sign: str = "×") -> str:
    """Return "32×32" for (32, 32)."""
    return sign.join(str(size) for size in sizes)
