"""Choices that outlast a project."""

from pathlib import Path

from PySide6.QtCore import QSettings


def detector_model() -> Path | None:
    """The YuNet file in use; None for the built-in cascades."""
    path = str(QSettings().value("detector", ""))
    return Path(path) if path else None


def set_detector_model(path: Path | None) -> None:
    QSettings().setValue("detector", str(path or ""))
