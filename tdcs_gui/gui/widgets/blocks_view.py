"""A report's blocks, one below the other."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from tdcs_gui.gui.theme import ems
from tdcs_gui.gui.widgets.basics import STRETCH, boxed, column, label, row
from tdcs_gui.gui.widgets.chart_view import ChartView
from tdcs_gui.gui.widgets.pictures_view import PicturesView
from tdcs_gui.gui.widgets.table_view import TableView
from tdcs_gui.reports.blocks import Block, Chart, Claim, Pictures, Table, Text


class BlocksView(QScrollArea):
    #: The user wants to save this table, or this figure.
    table_requested = Signal(object)
    figure_requested = Signal(object)

    def __init__(self, *, chart_height: int = 400, picture_side: int = 128) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._chart_height, self._picture_side = chart_height, picture_side

    def show_blocks(self, blocks: Sequence[Block | Sequence[Sequence[Block]]]) -> None:
        """An entry that is no block is some columns of blocks, which stand side by side."""
        layout = column(STRETCH)
        self.setWidget(page := boxed(layout))
        placed: list[tuple[QVBoxLayout, Block]] = []
        for entry in blocks:
            stacks = entry if isinstance(entry, Sequence) else [[entry]]
            columns = [column() for _ in stacks]
            layout.insertLayout(layout.count() - 1, row(*((own, 1) for own in columns)))
            placed += [(own, b) for own, stack in zip(columns, stacks, strict=True) for b in stack]
        self._add(page, placed)

    def _add(self, page: QWidget, placed: list[tuple[QVBoxLayout, Block]]) -> None:
        """One block per turn of the event loop keeps the window responsive."""
        if placed:
            (layout, block), *rest = placed
            layout.addWidget(self._widget(block))
            QTimer.singleShot(0, page, lambda: self._add(page, rest))

    def _widget(self, block: Block) -> QWidget:
        if isinstance(block, Text):
            return label(block.text, "muted", wrap=True)
        if isinstance(block, Claim):
            verdict = label(block.verdict, {True: "good", False: "bad", None: "muted"}[block.holds])
            verdict.setMinimumWidth(ems(8))
            texts = column(
                label(block.statement, "heading", wrap=True),
                label(block.evidence, "muted", wrap=True),
            )
            texts.setSpacing(1)
            return boxed(row(verdict, (texts, 1), margin=7), "card")
        view: QWidget
        if isinstance(block, Table):
            view = table = TableView(block.title)
            table.show_table(block)
            table.save_requested.connect(self.table_requested)
        elif isinstance(block, Chart):
            view = chart = ChartView(block.title)
            chart.setFixedHeight(self._chart_height)
            chart.show_chart(block)
            chart.save_requested.connect(self.figure_requested)
        else:
            assert isinstance(block, Pictures)
            view = pictures = PicturesView(self._picture_side)
            pictures.show_pictures(block)
        caption = [label(block.caption, "caption", wrap=True)] if block.caption else []
        return boxed(column(label(block.title, "heading"), view, *caption))
