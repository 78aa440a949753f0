"""A photo or a frame, with a box and a name on every face."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from tdcs_gui.data.images.crops import Box
from tdcs_gui.gui.theme import DOUBT_COLOR, RAIL_INK, emphasised, ems, theme_color
from tdcs_gui.gui.widgets import icons
from tdcs_gui.gui.widgets.images import fitted

#: They lie on the picture, so they are the same in both themes.
_TONES = {"good": "#3DDC97", "muted": "#E6E9EE", "doubt": DOUBT_COLOR}
_INK, _ON_AIR, _SHADE = "#10151C", "#D92D20", QColor(10, 14, 20, 190)
_CENTRED = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class Tag:
    name: str
    #: "good", "muted" or "doubt".
    tone: str
    #: Who says so, where there are several.
    source: str = ""


@dataclass(frozen=True)
class Mark:
    number: int
    box: Box
    #: The first goes above the box, and a second below.
    tags: Sequence[Tag]
    is_chosen: bool = False
    #: From 0 to 1 while frames of this face are being gathered.
    progress: float | None = None


class Stage(QWidget):
    #: The user clicked on the face with this number, or stepped to it with an arrow key.
    chosen = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(160, 160)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.image = QImage()
        self.marks: Sequence[Mark] = ()
        #: In a corner; in red while `on_air`.
        self.badge, self.on_air = "", False
        #: Along the bottom of the picture, or in place of one.
        self.message = ""

    def show_picture(self, image: QImage, marks: Sequence[Mark], message: str = "") -> None:
        self.image, self.marks, self.message = image, marks, message
        self.update()

    def show_badge(self, text: str, *, on_air: bool = False) -> None:
        self.badge, self.on_air = text, on_air
        self.update()

    def place_of(self, mark: Mark) -> QRectF:
        target = self._target()
        scale = target.width() / self.image.width()
        left, top, right, bottom = (scale * edge for edge in mark.box)
        box = QRectF(left, top, right - left, bottom - top).translated(target.topLeft())
        return box.intersected(target.adjusted(2, 2, -2, -2))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._mark_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if mark := self._mark_at(event.position()):
            self.chosen.emit(mark.number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if not (step and self.marks):
            super().keyPressEvent(event)
            return
        marks = sorted(self.marks, key=lambda mark: mark.box)
        at = next((at for at, mark in enumerate(marks) if mark.is_chosen), 0)
        self.chosen.emit(marks[(at + step) % len(marks)].number)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            area = QRectF(self.rect())
            painter.fillRect(area, theme_color("rail"))
            if self.image.isNull():
                self._paint_empty(painter, area)
            else:
                painter.drawImage(self._target(), self.image)
                for mark in sorted(self.marks, key=lambda mark: mark.is_chosen):
                    self._paint_mark(painter, mark)
                if self.message:
                    at = QPointF(area.center().x(), area.bottom() - ems(1.8))
                    self._pill(painter, at, self._font(1.2), [(self.message, _SHADE, "white")])
            if self.badge:
                text, color = (f"●  {self.badge}", _ON_AIR) if self.on_air else (self.badge, _SHADE)
                self._pill(painter, QPointF(), self._font(1), [(text, color, "white")])
            # Rounding the corners over the picture is far quicker than clipping it.
            corners = QPainterPath()
            corners.addRect(area.adjusted(-1, -1, 1, 1))
            corners.addRoundedRect(area, 8, 8)
            painter.fillPath(corners, self.palette().window())

    def _target(self) -> QRectF:
        return fitted(self.image.size(), QRectF(self.rect()))

    def _mark_at(self, point: QPointF) -> Mark | None:
        return next((mark for mark in self.marks if self.place_of(mark).contains(point)), None)

    def _font(self, scale: float) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(scale * font.pointSizeF())
        font.setWeight(QFont.Weight.DemiBold)
        return font

    def _paint_empty(self, painter: QPainter, area: QRectF) -> None:
        side, middle = ems(5), area.center()
        pixmap = icons.icon("face-recognition").pixmap(side)
        painter.drawPixmap(QPointF(middle.x() - side / 2, middle.y() - 1.2 * side), pixmap)
        font = self._font(1.2)
        font.setWeight(QFont.Weight.Normal)
        painter.setFont(font)
        painter.setPen(QColor(RAIL_INK))
        below = area.marginsRemoved(QMarginsF(ems(2), area.height() / 2 + ems(0.5), ems(2), 0))
        painter.drawText(
            below, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap, self.message
        )

    def _paint_mark(self, painter: QPainter, mark: Mark) -> None:
        box = self.place_of(mark)
        color = QColor(_TONES[mark.tags[0].tone if mark.tags else "muted"])
        radius, width = box.width() / 10, emphasised(1.5)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        # A dark edge keeps the line visible on a light wall.
        for pen in (QPen(QColor(0, 0, 0, 70), width + 2), QPen(color, width)):
            painter.setPen(pen)
            painter.drawRoundedRect(box, radius, radius)
        if mark.is_chosen:
            painter.setPen(QPen(color, width + 3.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawPath(_brackets(box, radius))
        if mark.progress is not None:
            reach = 0.28 * box.width()
            ring = box.adjusted(-reach, -reach, reach, reach)
            for ink, share in ((QColor(255, 255, 255, 110), 1.0), (QColor(_ON_AIR), mark.progress)):
                painter.setPen(QPen(ink, 4 * width, c=Qt.PenCapStyle.RoundCap))
                painter.drawArc(ring, 90 * 16, round(-360 * 16 * min(share, 1)))
            return
        font = self._font(min(max(box.width() / ems(9), 0.9), 1.5 if len(mark.tags) == 1 else 1.2))
        gap = 0.7 * QFontMetricsF(font).height() + 6
        for tag, y in zip(mark.tags, (box.top() - gap, box.bottom() + gap), strict=False):
            parts: list[tuple[str, QColor | str, str]] = [(tag.name, _TONES[tag.tone], _INK)]
            if tag.source:
                parts.insert(0, (tag.source, _SHADE, "white"))
            self._pill(painter, QPointF(box.center().x(), y), font, parts)

    def _pill(
        self,
        painter: QPainter,
        centre: QPointF,
        font: QFont,
        parts: Sequence[tuple[str, QColor | str, str]],
    ) -> None:
        """Texts side by side, each with its background and ink, moved to lie inside the stage."""
        metrics = QFontMetricsF(font)
        pad, room = 0.55 * metrics.height(), self.width() / len(parts) - ems(4)
        texts = [metrics.elidedText(part[0], Qt.TextElideMode.ElideRight, room) for part in parts]
        widths = [metrics.horizontalAdvance(text) + 2 * pad for text in texts]
        pill = QRectF(0, 0, sum(widths), 1.4 * metrics.height())
        pill.moveCenter(centre)
        pill.moveLeft(max(8, min(pill.left(), self.width() - pill.width() - 8)))
        pill.moveTop(max(8, min(pill.top(), self.height() - pill.height() - 8)))
        painter.setFont(font)
        left = pill.left()
        for text, width, (_, background, ink) in zip(texts, widths, parts, strict=True):
            part = QRectF(left, pill.top(), width, pill.height())
            painter.setClipRect(part.toRect().adjusted(0, -1, 0, 1))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(background))
            painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
            painter.setPen(QColor(ink))
            painter.drawText(part, _CENTRED, text)
            left += width
        painter.setClipping(False)


def _brackets(box: QRectF, radius: float) -> QPainterPath:
    """The four corners of a rounded box."""
    path, arm = QPainterPath(), 2.2 * radius
    for corner in (box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()):
        across = QPointF(1 if corner.x() < box.center().x() else -1, 0)
        down = QPointF(0, 1 if corner.y() < box.center().y() else -1)
        path.moveTo(corner + across * arm)
        path.lineTo(corner + across * radius)
        path.quadTo(corner, corner + down * radius)
        path.lineTo(corner + down * arm)
    return path
