"""Walk over a large array a piece at a time."""

from collections.abc import Iterator


def slices(count: int, size: int) -> Iterator[slice]:
    """Cover `range(count)` with slices of `size` items, or of one if `size` is less."""
    size = max(1, size)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))
