"""The light and dark looks. Widgets read their colours from the palette."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette, QPen
from PySide6.QtWidgets import QApplication

THEMES = ("system", "light", "dark")
TRAIN_COLOR, TEST_COLOR, DOUBT_COLOR = "#0B6FB3", "#C25400", "#FFD23F"

_PRESENTING_TYPE, _PRESENTING_LINES = 1.4, 1.8

#: Each colour in the light and in the dark theme.
_COLORS = {
    "window": ("#F3F5F8", "#22262C"),
    "base": ("#FFFFFF", "#181B20"),
    "button": ("#FFFFFF", "#313740"),
    "text": ("#1D232B", "#E6E9EE"),
    "muted": ("#5B6573", "#A0A9B6"),
    "disabled": ("#9AA3AF", "#6B7480"),
    "line": ("#CDD3DB", "#414853"),
    "accent": ("#0B6FB3", "#2B7FC4"),
    "selected": ("#D6E9F8", "#24425C"),
    "info": ("#E3F0FA", "#1F3446"),
    "warning": ("#FFF3D1", "#453A18"),
    "error": ("#FDE4E0", "#4B2622"),
    "bad": ("#B3261E", "#FF9C8F"),
    "good": ("#00714F", "#5FD3AC"),
}

_ROLES = {
    "window": ("Window", "AlternateBase"),
    "base": ("Base", "ToolTipBase"),
    "button": ("Button",),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("PlaceholderText",),
    "line": ("Mid",),
    "accent": ("Highlight", "Link", "Accent"),
}

_STYLE = """
QWidget {{ font-size: {size:.1f}pt; }}
QToolBar {{ border: none; padding: 5px 8px; spacing: 8px; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {line}; }}
QTabBar::tab {{ padding: 6px 14px; border: none; border-bottom: 3px solid transparent;
    color: {muted}; }}
QTabBar::tab:selected {{ border-bottom-color: {accent}; color: {text}; }}
QTabBar::tab:hover, QTabBar::tab:focus {{ color: {text}; background: {info}; }}
QPushButton[role="primary"] {{ background: {accent}; color: white; border: 2px solid {accent};
    border-radius: 4px; padding: 4px 20px; font-weight: 600; }}
QPushButton[role="primary"]:focus, QPushButton[role="primary"]:hover {{ border-color: {text}; }}
QPushButton[role="primary"]:disabled {{ background: {line}; border-color: {line}; color: {muted}; }}
QLabel[role="title"] {{ font-size: 24pt; font-weight: 600; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="bad"] {{ color: {bad}; }}
QLabel[role="good"] {{ color: {good}; }}
QLabel[role="readout"] {{ background: {base}; border: 1px solid {line}; padding: 4px 6px; }}
QFrame[role="card"] {{ background: {base}; border: 1px solid {line}; border-radius: 6px; }}
QFrame[role="info"] {{ background: {info}; border-radius: 4px; }}
QFrame[role="warning"] {{ background: {warning}; border-radius: 4px; }}
QFrame[role="error"] {{ background: {error}; border-radius: 4px; }}
QTableView {{ border: 1px solid {line}; selection-background-color: {selected};
    selection-color: {text}; }}
QLineEdit {{ border: 1px solid {line}; border-radius: 3px; padding: 2px; background: {base}; }}
QLineEdit:focus {{ border-color: {accent}; }}
QMenu {{ border: 1px solid {line}; background: {base}; }}
QMenu::item:selected {{ background: {selected}; color: {text}; }}
QHeaderView::section {{ background: {window}; border: none; padding: 3px 7px; }}
QCheckBox::indicator:unchecked, QTableView::indicator:unchecked {{
    width: 12px; height: 12px; border: 1px solid {muted}; border-radius: 2px; background: {base}; }}
QCheckBox::indicator:unchecked:disabled {{ border-color: {line}; }}
"""


def _application() -> QApplication:
    return cast(QApplication, QApplication.instance())


def is_presenting() -> bool:
    return bool(_application().property("presenting"))


def set_presenting(presenting: bool) -> None:
    """Large type and thick lines, for a projector."""
    app, font = _application(), QApplication.font()
    if presenting != is_presenting():
        font.setPointSizeF(font.pointSizeF() * _PRESENTING_TYPE ** (1 if presenting else -1))
        app.setProperty("presenting", presenting)
        app.setFont(font)
        apply_theme(app.property("theme"))


def apply_theme(name: str) -> None:
    app = _application()
    app.setProperty("theme", name)
    follows_dark = name == "system" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colors = {key: pair[name == "dark" or follows_dark] for key, pair in _COLORS.items()}
    palette = QPalette(QColor(colors["button"]), QColor(colors["window"]))
    for key, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(colors[key]))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor("white"))
    for role in _ROLES["text"]:
        palette.setColor(
            QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(colors["disabled"])
        )
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(palette)
    app.setStyleSheet(_STYLE.format(**colors, size=app.font().pointSizeF()))


def emphasised(size: float) -> float:
    """A line width or marker size, enlarged while presenting."""
    return size * (_PRESENTING_LINES if is_presenting() else 1)


def line_pen(color: str | QColor, dashes: tuple[float, ...] = (), width: float = 2.0) -> QPen:
    """A method's line, the same in plots, legends and tables."""
    # A cosmetic pen keeps its width under zoom, but counts it in device pixels.
    pen = QPen(QColor(color), emphasised(width) * _application().devicePixelRatio())
    pen.setCosmetic(True)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashes:
        pen.setDashPattern(list(dashes))
    return pen
