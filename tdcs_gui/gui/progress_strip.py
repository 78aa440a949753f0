"""The status bar's view of the newest job."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from tdcs_gui.gui.jobs import Jobs
from tdcs_gui.gui.widgets.basics import STRETCH, button, hide_in_place, label, row


class ProgressStrip(QWidget):
    #: Work began, or all of it ended.
    toggled = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._task = label()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(200, 12)
        stop = button("Stop", self.stop, "Stop this work (Esc).")
        stop.setFlat(True)
        self.setLayout(row(STRETCH, self._task, self._bar, stop))
        hide_in_place(self)
        jobs.changed.connect(self._refresh)

    def stop(self) -> None:
        """Cancel the job whose progress is on show."""
        self._jobs.cancel(*(job.lane for job in self._jobs.shown[-1:]))

    def _refresh(self) -> None:
        shown = self._jobs.shown
        if bool(shown) == self.isHidden():
            self.setVisible(bool(shown))
            self.toggled.emit()
        if shown:
            done, total, text = shown[-1].progress
            self._task.setText(text)
            # Later, because a progress bar repaints at once, and with it all else that is waiting.
            QTimer.singleShot(1, self, lambda: self._move_bar(done, total))

    def _move_bar(self, done: int, total: int) -> None:
        self._bar.setMaximum(total)
        self._bar.setValue(done)
