"""A report as a PDF with vector figures."""

from io import BytesIO
from pathlib import Path

from fpdf import FPDF
from matplotlib import get_data_path

from tdcs_gui.core.progress import Watch, unwatched
from tdcs_gui.experiment.reports.blocks import Block, Claim, Pictures, Report, Table, Text
from tdcs_gui.experiment.reports.figures import render_figure

_FIGURE_MILLIMETRES = 150, 100
_MOST_COLUMNS = 11


def render_pdf(report: Report, watch: Watch = unwatched) -> bytes:
    pdf = FPDF(format="A4")
    # The fonts of the figures, which cover the papers' notation.
    fonts = Path(get_data_path(), "fonts", "ttf")
    pdf.add_font("sans", "", fonts / "DejaVuSans.ttf")
    pdf.add_font("sans", "B", fonts / "DejaVuSans-Bold.ttf")
    pdf.set_margins(16, 16)
    pdf.set_title(report.title)
    pdf.add_page()
    _write(pdf, report.title, 16, bold=True)
    for done, block in enumerate(report.blocks):
        watch(done, len(report.blocks), "Writing the report")
        _block(pdf, block)
    return bytes(pdf.output())


def _write(pdf: FPDF, text: str, size: float, *, bold: bool = False) -> None:
    pdf.set_font("sans", "B" if bold else "", size)
    pdf.multi_cell(0, size * 0.48, text, align="L", new_x="LMARGIN", new_y="NEXT")
    pdf.ln(1.5)


def _heading(pdf: FPDF, text: str, room_below: float) -> None:
    pdf.ln(3)
    if pdf.will_page_break(room_below + 18):
        pdf.add_page()
    _write(pdf, text, 11, bold=True)


def _block(pdf: FPDF, block: Block) -> None:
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
        _heading(pdf, block.title, height)
        file_format = "png" if isinstance(block, Pictures) else "svg"
        pdf.image(
            BytesIO(render_figure(block, file_format, metadata=file_format == "png")), w=width
        )
    _write(pdf, block.caption, 8)


def _table(pdf: FPDF, table: Table, columns: list[int]) -> None:
    texts = [[str(row[column]) for column in columns] for row in table.rows]
    texts.insert(0, [table.columns[column] for column in columns])
    widths = [
        3 + min(45, max(*map(len, header.split() or [""]), *map(len, cells), 1))
        for header, *cells in zip(*texts, strict=True)
    ]
    pdf.set_font("sans", "", 7.5 if sum(widths) < 110 else 6.5)
    pdf.set_draw_color(190)
    with pdf.table(
        texts,
        align="LEFT",
        width=min(pdf.epw, 2.0 * sum(widths)),
        col_widths=tuple(widths),
        text_align=tuple("RIGHT" if table.is_numeric(column) else "LEFT" for column in columns),
        borders_layout="HORIZONTAL_LINES",
        line_height=4.2,
    ):
        pass
    pdf.ln(2)
