"""Garbage collection that is safe for Qt, and short."""

import gc
from time import monotonic

from PySide6.QtCore import QObject, QTimer


def collect_garbage_in(owner: QObject) -> None:
    """Collect cycles only in this thread: a Qt object that a worker frees can crash the process."""
    gc.disable()
    last_full = monotonic()

    def collect() -> None:
        nonlocal last_full
        full = monotonic() - last_full > 30
        gc.collect(2 if full else 0)
        last_full = monotonic() if full else last_full

    timer = QTimer(owner, interval=500)
    timer.timeout.connect(collect)
    timer.start()


def settle_heap() -> None:
    """Exempt the imported libraries' objects from collection, which then takes far less time."""
    gc.freeze()
