"""What one model says: its verdict, a gauge of the score, and the nearest faces of its gallery."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.gui.theme import GAP, ems, theme_color
from tdcs_gui.gui.widgets.basics import column, elided, tooltip
from tdcs_gui.gui.widgets.images import fitted, to_qimage

_ALIGN = Qt.AlignmentFlag


class Gauge(QWidget):
    """Scores along a line, whose accepted part is green. Earlier ones fade."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Score against the threshold")
        self.setToolTip(tooltip("A lower score is more alike. The green part is accepted."))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.scores: Sequence[float] = ()
        self.threshold, self._ends = 0.0, (0.0, 1.0)

    def sizeHint(self) -> QSize:
        return QSize(ems(10), round(2.4 * self.fontMetrics().height()))

    def show_scores(
        self, scores: Sequence[float], threshold: float, ends: tuple[float, float]
    ) -> None:
        self.scores, self.threshold, self._ends = scores, threshold, ends
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.fontMetrics().height()
        radius = 0.45 * line
        bar = QRectF(0, 0.35 * line, self.width(), 0.6 * line)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme_color("faint"))
            painter.drawRoundedRect(bar, bar.height() / 2, bar.height() / 2)
            if not self.scores:
                return
            if self.threshold:
                edge = self._place(self.threshold, radius)
                painter.setBrush(_faded(theme_color("good"), 0.45))
                accepted = QRectF(bar.topLeft(), QPointF(edge, bar.bottom()))
                painter.drawRoundedRect(accepted, bar.height() / 2, bar.height() / 2)
                painter.fillRect(QRectF(edge - 1, 0, 2, 1.3 * line), theme_color("text"))
            for age, score in reversed(list(enumerate(reversed(self.scores)))):
                color = theme_color("good" if score < self.threshold else "muted")
                painter.setBrush(_faded(color, 0.5 / age) if age else color)
                painter.setPen(Qt.PenStyle.NoPen if age else QPen(theme_color("base"), 2))
                size = 0.75 * radius if age else radius
                painter.drawEllipse(
                    QPointF(self._place(score, radius), bar.center().y()), size, size
                )
            painter.setPen(theme_color("muted"))
            limit = f"Threshold {self.threshold:.3f}" if self.threshold else "No threshold holds"
            painter.drawText(self.rect(), _ALIGN.AlignRight | _ALIGN.AlignBottom, limit)
            painter.setPen(theme_color("text"))
            score_text = f"Score {self.scores[-1]:.3f}"
            painter.drawText(self.rect(), _ALIGN.AlignLeft | _ALIGN.AlignBottom, score_text)

    def _place(self, score: float, margin: float) -> float:
        low, high = self._ends
        return margin + (self.width() - 2 * margin) * min(max((score - low) / (high - low), 0), 1)


@dataclass(frozen=True, eq=False)
class Portrait:
    pixels: Array
    name: str
    #: A second line, where there is room.
    detail: str = ""
    is_accepted: bool = False


class Portraits(QWidget):
    """As many as fit, in rows of three. With room to spare, the first two are large."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The face, and the nearest people")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.portraits: Sequence[Portrait] = ()
        self._images: list[QImage] = []

    def show_portraits(self, portraits: Sequence[Portrait]) -> None:
        self.portraits, self._images = portraits, [to_qimage(one.pixels) for one in portraits]
        self.setToolTip(tooltip("\n".join(f"{one.name}  {one.detail}" for one in portraits)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            hints, font = QPainter.RenderHint, QFont(self.font())
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            font.setPointSizeF(0.9 * font.pointSizeF())
            painter.setFont(font)
            metrics, lines = painter.fontMetrics(), 2 if self.height() > ems(7) else 1
            below = lines * metrics.height() + 4
            for one, image, cell in zip(
                self.portraits, self._images, self._cells(below), strict=False
            ):
                target = fitted(image.size(), cell.adjusted(1, 1, -1, -below - 1))
                painter.drawImage(target, image)
                painter.setPen(QPen(theme_color("good" if one.is_accepted else "muted"), 3))
                if one.is_accepted:
                    painter.drawRoundedRect(target, 2, 2)
                name = metrics.elidedText(one.name, Qt.TextElideMode.ElideMiddle, int(cell.width()))
                caption = cell.adjusted(0, cell.height() - below + 3, 0, 0)
                painter.drawText(
                    caption, _ALIGN.AlignHCenter, "\n".join((name, one.detail)[:lines])
                )

    def _cells(self, below: int) -> Iterator[QRectF]:
        """Each has a square picture, with `below` pixels of caption."""
        top = float(GAP // 2)
        is_roomy = len(self.portraits) == 2 or self.height() > self.width() + below
        for columns in chain([2 if is_roomy else 3], repeat(3)):
            width = (self.width() + GAP) / columns - GAP
            side = min(width, self.height() - top - below)
            # Only the first row may shrink much.
            if side < (ems(1.6) if top < GAP else 0.8 * width):
                return
            for at in range(columns):
                yield QRectF(at * (width + GAP), top, width, side + below)
            top += side + below + GAP // 2


class AnswerCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title, self.verdict = elided(role="section"), elided(role="display")
        self.gauge, self.nearest = Gauge(), Portraits()
        layout = column(self.title, self.verdict, self.gauge, (self.nearest, 1), margin=10)
        layout.setSpacing(GAP // 2)
        self.setLayout(layout)

    def say(self, verdict: str, portraits: Sequence[Portrait] = ()) -> None:
        self.verdict.setText(verdict)
        self.nearest.show_portraits(portraits)


def _faded(color: QColor, alpha: float) -> QColor:
    color.setAlphaF(alpha)
    return color
