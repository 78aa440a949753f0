"""Sliders that make a face worse before the models see it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from tdcs_gui.data.faces.degradations import Cast, Condition, Resolution, condition_of
from tdcs_gui.gui.theme import ems
from tdcs_gui.gui.widgets.basics import button, label, row, tooltip

#: Face widths in pixels. One step past the last leaves the face as it is.
_WIDTHS = (4, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 64)
_TINT_STEP, _TINT_STEPS = 0.05, 12
#: From cool to warm, since a bar that fills from the left would make no tint look like half of one.
_TINT_STYLE = """
QSlider { min-height: 20px; }
QSlider::groove { height: 6px; border-radius: 3px; background: qlineargradient(x1: 0, x2: 1,
    stop: 0 #3D8BE0, stop: 0.5 #B9C0CA, stop: 1 #F08A24); }
QSlider::handle { width: 12px; margin: -5px 0; border: 1px solid #7A8594; border-radius: 4px;
    background: white; }
QSlider::handle:focus { border-color: #0B6FB3; }
"""


class DamageSliders(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.resolution = _slider("Resolution", 0, len(_WIDTHS), Resolution.option.help)
        self.tint = _slider("Tint", -_TINT_STEPS, _TINT_STEPS, Cast.option.help)
        self.tint.setStyleSheet(_TINT_STYLE)
        self._width, self._cast = label(role="muted"), label(role="muted")
        self._reset = button("Reset", self.reset)
        self._reset.setFlat(True)
        self.setLayout(
            row(
                *("Resolution", (self.resolution, 1), self._width),
                *("Tint", (self.tint, 1), self._cast),
                self._reset,
            )
        )
        self.reset()
        self._describe()
        for slider in (self.resolution, self.tint):
            slider.valueChanged.connect(self._describe)
            slider.valueChanged.connect(self.changed)

    @property
    def condition(self) -> Condition:
        widths = _WIDTHS[self.resolution.value() :][:1]
        return condition_of([*map(Resolution, widths), Cast(_TINT_STEP * self.tint.value())])

    def reset(self) -> None:
        self.resolution.setValue(len(_WIDTHS))
        self.tint.setValue(0)

    def _describe(self) -> None:
        widths, cast = _WIDTHS[self.resolution.value() :], _TINT_STEP * self.tint.value()
        self._width.setText(f"{widths[0]} px" if widths else "full")
        self._cast.setText(f"{'warm' if cast > 0 else 'cool'} {abs(cast):.2f}" if cast else "none")
        self._reset.setEnabled(bool(self.condition))
        # A slider must not move under the pointer as its text changes.
        self._width.setMinimumWidth(ems(4))
        self._cast.setMinimumWidth(ems(6))


def _slider(name: str, low: int, high: int, tip: str) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(low, high)
    slider.setPageStep(2)
    slider.setAccessibleName(name)
    slider.setToolTip(tooltip(tip))
    return slider
