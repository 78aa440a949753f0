"""Render the program's icon in the formats that desktops want."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SVG = Path(__file__).resolve().parent.parent / "resources" / "icon.svg"


def render_icon(target, side=1024):
    """Write a .png, .ico or .icns file, by the suffix of `target`."""
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(SVG)).render(painter)
    Image.frombytes("RGBA", (side, side), bytes(image.constBits())).save(target)
    return target
