"""One face's R, G and B beside its learned components."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QImage, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from tdcs_gui.core.color.words import CHANNELS
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.gui.theme import GAP, is_presenting, theme_color
from tdcs_gui.gui.widgets.basics import tooltip
from tdcs_gui.gui.widgets.images import fitted, to_qimage

_CHIPS = "#C93535", "#1E874B", "#2563C9"
_LEARNED_CHIP = "#1B2635"


class ComponentTiles(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Colour components of the chosen face")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.images: list[QImage] = []
        #: Each tile's name, and its mix in words.
        self.captions: list[tuple[str, str]] = []
        self.name_learned([])

    def name_learned(self, captions: Sequence[tuple[str, str]]) -> None:
        named = [*zip("RGB", CHANNELS, strict=True), *captions]
        if named != self.captions:
            self.captions = named
            meanings = "".join(f"\n{name} is {words}." for name, words in captions)
            learned = f"components that were learned to tell people apart.{meanings}"
            none = "nothing: a model of gray images has no learned colours."
            self.setToolTip(tooltip(f"R, G and B, beside {learned if captions else none}"))
            self.fit_width()

    def show_planes(self, planes: Sequence[Array]) -> None:
        self.images = [to_qimage(plane) for plane in planes]
        self.update()

    def fit_width(self) -> None:
        """Three rows of squares fill the height, as far as the window's width allows."""
        columns, page = len(self.captions) // 3, self.window().width()
        side = min((self.height() - 2 * GAP) // 3, page // (10 if is_presenting() else 8))
        self.setFixedWidth(max(columns * (side + GAP) - GAP, 0))
        self.update()

    def resizeEvent(self, event: object) -> None:
        self.fit_width()

    def paintEvent(self, event: QPaintEvent) -> None:
        columns = len(self.captions) // 3
        width = (self.width() + GAP) / columns - GAP
        height = (self.height() + GAP) / 3 - GAP
        with QPainter(self) as painter:
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            for at, (name, words) in enumerate(self.captions):
                tile = QRectF(at // 3 * (width + GAP), at % 3 * (height + GAP), width, height)
                painter.setPen(Qt.PenStyle.NoPen)
                has_image = at < len(self.images)
                painter.setBrush(
                    _filling(self.images[at], tile) if has_image else theme_color("faint")
                )
                painter.drawRoundedRect(tile, 8, 8)
                self._caption(painter, tile, name, words if at > 2 else "", at)

    def _caption(self, painter: QPainter, tile: QRectF, name: str, words: str, at: int) -> None:
        font = QFont(self.font())
        font.setBold(True)
        painter.setFont(font)
        line = painter.fontMetrics().height()
        chip = QRectF(tile.x() + 5, tile.y() + 5, 1.7 * line, 1.25 * line)
        painter.setBrush(QColor(_CHIPS[at] if at < 3 else _LEARNED_CHIP))
        painter.drawRoundedRect(chip, 5, 5)
        painter.setPen(QColor("white"))
        painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, name)
        if not words:
            return
        font = QFont(self.font())
        font.setPointSizeF(0.85 * font.pointSizeF())
        painter.setFont(font)
        flags = (
            Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
        )
        words, room = (
            words.replace(" minus ", " − ").replace(" and ", " + "),
            tile.adjusted(8, 0, -8, -6),
        )
        backing = painter.boundingRect(room, flags, words).adjusted(-4, -1, 4, 1)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(10, 14, 20, 170))
        painter.drawRoundedRect(backing, 4, 4)
        painter.setPen(QColor("white"))
        painter.drawText(room, flags, words)


def _filling(image: QImage, tile: QRectF) -> QBrush:
    """A brush that covers the tile with the middle of the image."""
    part = fitted(tile.size(), QRectF(image.rect()))
    scale, brush = tile.width() / part.width(), QBrush(image)
    corner = tile.topLeft() - part.topLeft() * scale
    brush.setTransform(QTransform(scale, 0, 0, scale, corner.x(), corner.y()))
    return brush
