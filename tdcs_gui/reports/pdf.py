"""A report as a PDF with vector figures."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import zip_longest
from xml.etree.ElementTree import iterparse

from fpdf import FontFace
from PIL import Image

from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.reports.blocks import Block, Claim, Figure, Pictures, Report, Table, Text
from tdcs_gui.reports.columns import Column, columns_of
from tdcs_gui.reports.figure_style import HALF_STYLE, REPORT_STYLE, FigureStyle
from tdcs_gui.reports.figures import render_figure
from tdcs_gui.reports.fonts import Lettering, lettering
from tdcs_gui.reports.pdf_document import Document

_FIGURE_MILLIMETRES = 150, 100
_MOST_COLUMNS = 11
#: In millimetres: between two columns, and what the title and caption of a figure may take.
_GUTTER, _AROUND_FIGURE = 4, 12
_SPELLED_OUT = (
    "No font on this computer has some characters of the names, so they appear as their Unicode "
    "numbers, in the form [U+…]. Install a font for their script, or use the HTML report."
)


def render_pdf(report: Report, callback: Callback = no_callback, *, compact: bool = False) -> bytes:
    """With `compact`, charts are a column wide and stand side by side."""
    texts = list(map(lettering, dict.fromkeys(_texts(report))))
    pdf = Document(texts)
    pdf.set_margins(16, 16)
    pdf.set_title(report.title)
    pdf.add_page()
    _write(pdf, report.title, 16, bold=True)
    if any(text.spelled_out for text in texts):
        _write(pdf, _SPELLED_OUT, 9)
    groups = columns_of(report.blocks) if compact else report.blocks
    waiting: list[Column] = []
    for done, (group, following) in enumerate(zip_longest(groups, groups[1:])):
        callback(done, len(groups), "Writing the report")
        if not isinstance(group, list):
            _block(pdf, group)
            continue
        waiting.append(group)
        if len(waiting) == 2 or not isinstance(following, list):
            _side_by_side(pdf, waiting)
            waiting = []
    return bytes(pdf.output())


def _texts(report: Report) -> Iterator[str]:
    """All that is set as text. Figures bring their own letters, as outlines."""
    yield report.title
    for block in report.blocks:
        if isinstance(block, Text):
            yield block.text
        elif isinstance(block, Claim):
            yield from (block.statement, block.evidence)
        else:
            yield from (block.title, block.caption)
        if isinstance(block, Table):
            yield from block.columns
            yield from (cell for row in block.rows for cell in row if isinstance(cell, str))


def _write(pdf: Document, text: str, size: float, *, bold: bool = False) -> None:
    letters = lettering(text)
    pdf.prepare(size, shaped=letters.shaped, bold=bold)
    pdf.multi_cell(0, size * 0.48, letters.text, align="L", new_x="LMARGIN", new_y="NEXT")
    pdf.ln(1.5)


def _heading(pdf: Document, text: str, room_below: float) -> None:
    pdf.ln(3)
    if pdf.will_page_break(room_below + 18):
        pdf.add_page()
    _write(pdf, text, 11, bold=True)


def _block(pdf: Document, block: Block) -> None:
    if isinstance(block, Text):
        if block.style == "heading":
            _heading(pdf, block.text, 10)
        else:
            _write(pdf, block.text, 9)
        return
    if isinstance(block, Claim):
        _write(pdf, f"{block.verdict}. {block.statement}", 9, bold=True)
        _write(pdf, block.evidence, 8)
        return
    if isinstance(block, Table):
        _heading(pdf, block.title, 20)
        # A table that is too wide for the page continues below, with its first column repeated.
        for start in range(1, max(2, len(block.columns)), _MOST_COLUMNS - 1):
            _table(pdf, block, [0, *range(len(block.columns))[start : start + _MOST_COLUMNS - 1]])
    else:
        width, height = _FIGURE_MILLIMETRES
        drawing = _drawing(block)
        _heading(pdf, block.title, min(height, width * _aspect(drawing)))
        pdf.image(BytesIO(drawing), w=width)
    _write(pdf, block.caption, 8)


def _side_by_side(pdf: Document, columns: Sequence[Column]) -> None:
    left, right, width = pdf.l_margin, pdf.r_margin, (pdf.epw - _GUTTER) / 2
    drawings = [[_drawing(figure, HALF_STYLE) for figure in column] for column in columns]
    pdf.ln(2)
    heights = (sum(width * _aspect(one) + _AROUND_FIGURE for one in own) for own in drawings)
    if pdf.will_page_break(max(heights)):
        pdf.add_page()
    top, bottom = pdf.y, pdf.y
    # Text that ran on to a new page would take the second column with it.
    pdf.set_auto_page_break(False, pdf.b_margin)
    for at, (column, own) in enumerate(zip(columns, drawings, strict=True)):
        start = left + at * (width + _GUTTER)
        pdf.set_left_margin(start)
        pdf.set_right_margin(pdf.w - start - width)
        pdf.set_xy(start, top)
        _write(pdf, column[0].title, 8.5, bold=True)
        for figure, drawing in zip(column, own, strict=True):
            pdf.image(BytesIO(drawing), w=width)
            _write(pdf, figure.caption, 7)
        bottom = max(bottom, pdf.y)
    pdf.set_auto_page_break(True, pdf.b_margin)
    pdf.set_left_margin(left)
    pdf.set_right_margin(right)
    pdf.set_xy(left, bottom)


def _drawing(figure: Figure, style: FigureStyle = REPORT_STYLE) -> bytes:
    file_format = "png" if isinstance(figure, Pictures) else "svg"
    return render_figure(figure, file_format, style, metadata=file_format == "png")


def _aspect(drawing: bytes) -> float:
    """The height of a PNG or an SVG over its width."""
    if drawing.startswith(b"\x89PNG"):
        with Image.open(BytesIO(drawing)) as image:
            return image.height / image.width
    _, root = next(iterparse(BytesIO(drawing), ["start"]))
    *_, width, height = map(float, root.attrib["viewBox"].split())
    return height / width


def _table(pdf: Document, table: Table, columns: list[int]) -> None:
    rows: list[Sequence[object]] = [table.columns, *table.rows]
    cells = [[lettering(str(row[at])) for at in columns] for row in rows]
    shaped = any(cell.shaped for row in cells for cell in row)
    pdf.prepare(7.5, shaped=shaped)

    def length(cell: Lettering) -> float:
        if cell.shaped:
            return pdf.get_string_width(cell.text) / pdf.get_string_width("n")
        return len(cell.text)

    widths = [
        3 + min(45, max([1, *map(length, [*map(lettering, table.columns[at].split()), *body])]))
        for at, (_, *body) in zip(columns, zip(*cells, strict=True), strict=True)
    ]
    pdf.prepare(7.5 if sum(widths) < 110 else 6.5, shaped=shaped)
    pdf.set_draw_color(190)
    with pdf.table(
        align="LEFT",
        width=min(pdf.epw, 2.0 * sum(widths)),
        col_widths=tuple(widths),
        text_align=tuple("RIGHT" if table.is_numeric(column) else "LEFT" for column in columns),
        borders_layout="HORIZONTAL_LINES",
        line_height=4.2,
    ) as drawn:
        for number, row in enumerate(cells, -1):
            line = drawn.row()
            for at, cell in zip(columns, row, strict=True):
                is_best = number >= 0 and table.is_best(number, at)
                line.cell(cell.text, style=FontFace(emphasis="BOLD") if is_best else None)
    pdf.ln(2)
