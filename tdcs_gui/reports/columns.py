"""Charts that stand side by side in a compact report."""

from collections.abc import Iterable

from tdcs_gui.reports.blocks import Block, Chart, Pictures

#: A chart, and any pictures under it. It is half a page wide.
Column = list[Chart | Pictures]


def columns_of(blocks: Iterable[Block]) -> list[Block | Column]:
    """The blocks in order, with each chart and the pictures that follow it as a column."""
    groups: list[Block | Column] = []
    for block in blocks:
        if isinstance(block, Pictures) and groups and isinstance(groups[-1], list):
            groups[-1].append(block)
        else:
            groups.append([block] if isinstance(block, Chart) else block)
    return groups
