"""The geometry of face boxes."""

from tdcs_gui.data.images.crops import Box


def centre_of(box: Box) -> complex:
    return complex(box[0] + box[2], box[1] + box[3]) / 2


def square(centre: complex, side: float) -> Box:
    x, y, half = float(centre.real), float(centre.imag), float(side) / 2
    return x - half, y - half, x + half, y + half


def scaled(box: Box, factor: float) -> Box:
    return factor * box[0], factor * box[1], factor * box[2], factor * box[3]


def same_face(first: Box, second: Box) -> bool:
    """Whether two boxes lie too close to hold two faces."""
    widest = max(first[2] - first[0], second[2] - second[0])
    return abs(centre_of(first) - centre_of(second)) < widest / 2


def within(box: Box, width: int, height: int) -> tuple[int, int, int, int]:
    """The whole pixels of a box that lie in a picture; at least one."""
    left, top = min(max(round(box[0]), 0), width - 1), min(max(round(box[1]), 0), height - 1)
    right, bottom = min(round(box[2]), width), min(round(box[3]), height)
    return left, top, max(right, left + 1), max(bottom, top + 1)


def turned_back(box: Box, turn: int, width: int, height: int) -> Box:
    """Where a box of a picture of this size lay before it was turned anticlockwise by `turn`."""
    for _ in range(turn // 90):
        box, width, height = (height - box[3], box[0], height - box[1], box[2]), height, width
    return box
