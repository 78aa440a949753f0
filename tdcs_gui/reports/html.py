"""A report as one self-contained web page."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape

from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.reports.blocks import Block, Claim, Report, Table, Text
from tdcs_gui.reports.columns import columns_of
from tdcs_gui.reports.direction import RIGHT_TO_LEFT
from tdcs_gui.reports.figure_style import HALF_STYLE, REPORT_STYLE, FigureStyle
from tdcs_gui.reports.figures import render_figure

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1d232b; max-width: 64rem;
  margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.15rem; margin-top: 2rem }
table { border-collapse: collapse; display: block; overflow-x: auto;
  font-variant-numeric: tabular-nums }
th, td { padding: .25rem .7rem; text-align: left; border-bottom: 1px solid #d5dae1 }
.number { text-align: right; white-space: nowrap }
img { width: 44rem; max-width: 100% }
.half { display: inline-block; vertical-align: top; width: 30rem; max-width: 100%;
  margin-right: 1rem }
.half h2 { font-size: 1rem } .half h2 ~ h2 { display: none }
pre { white-space: pre-wrap; background: #f2f4f7; padding: .7rem }
.caption { color: #566070; font-size: .9rem }
.warning { background: #fff4d6; padding: .5rem .7rem }
.claim { border-left: 4px solid #8c8c8c; padding-left: .7rem }
.True { border-color: #007a58 } .False { border-color: #c2410c }
"""
_TEXT_TAGS = {"heading": "h2", "paragraph": "p", "warning": "p", "code": "pre"}


def render_html(
    report: Report, callback: Callback = no_callback, *, compact: bool = False
) -> bytes:
    """With `compact`, charts are a column wide and stand side by side."""
    parts = []
    groups = columns_of(report.blocks) if compact else report.blocks
    for done, group in enumerate(groups):
        callback(done, len(groups), "Writing the report")
        if isinstance(group, list):
            figures = "\n".join(_block(figure, HALF_STYLE) for figure in group)
            parts.append(f'<div class="half">{figures}</div>')
        else:
            parts.append(_block(group))
    title, body = escape(report.title), "\n".join(parts)
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
        f"<title>{title}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{title}</h1>\n{body}\n</body></html>\n"
    ).encode("utf-8", "replace")


def _text(text: str) -> str:
    """Escaped, and with right-to-left names isolated from their neighbours."""
    return RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", escape(text))


def _block(block: Block, style: FigureStyle = REPORT_STYLE) -> str:
    if isinstance(block, Text):
        tag = _TEXT_TAGS[block.style]
        return f'<{tag} class="{block.style}">{_text(block.text)}</{tag}>'
    if isinstance(block, Claim):
        return (
            f'<p class="claim {block.holds}"><b>{block.verdict}.</b> {escape(block.statement)}<br>'
            f'<span class="caption">{_text(block.evidence)}</span></p>'
        )
    if isinstance(block, Table):
        body = _table(block)
    else:
        image = b64encode(render_figure(block, "svg", style)).decode()
        body = f'<img alt="{escape(block.title)}" src="data:image/svg+xml;base64,{image}">'
    return f'<h2>{_text(block.title)}</h2>\n{body}\n<p class="caption">{_text(block.caption)}</p>'


def _table(table: Table) -> str:
    classes = [' class="number"' * table.is_numeric(i) for i in range(len(table.columns))]

    def cell(row: int, column: int) -> str:
        text = _text(str(table.rows[row][column]))
        return f"<b>{text}</b>" if table.is_best(row, column) else text

    def line(tag: str, cells: Iterable[str]) -> str:
        pairs = zip(classes, cells, strict=True)
        return "<tr>" + "".join(f"<{tag}{kind}>{text}</{tag}>" for kind, text in pairs) + "</tr>"

    columns = range(len(classes))
    body = (line("td", (cell(row, at) for at in columns)) for row in range(len(table.rows)))
    return "\n".join(["<table>", line("th", map(_text, table.columns)), *body, "</table>"])
