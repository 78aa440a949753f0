"""Rank colour spaces by how well one method does in each."""

from collections.abc import Sequence

from tdcs_gui.core.color.spaces import SPACES, channel_count
from tdcs_gui.data.protocols.registry import split_in_words
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.results_table import EER, STRICT_TAR
from tdcs_gui.reports.blocks import Table


def in_every_space(method: str, typed: Sequence[str] = ()) -> tuple[str, ...]:
    """The method in each named colour space that it can take, then each typed matrix."""
    spec = MethodSpec.parse(method)
    fewest = 3 if spec.needs_color else 1
    spaces = [s for s in SPACES if channel_count(s) >= fewest and s not in ("t1", "d1")]
    options = {name: value for name, value in spec.options.items() if name != "space"}
    return tuple(str(MethodSpec(spec.name, {**options, "space": s})) for s in (*spaces, *typed))


def is_ranking(methods: Sequence[str]) -> bool:
    named = in_every_space(methods[0])
    return tuple(methods[: len(named)]) == named


def ranking_table(run: RunResult, typed_name: str = "") -> Table:
    """The results by colour space, the lowest EER first.

    A lone typed matrix is called `typed_name`, if that is given, and spelled out in the caption.
    """
    typed = {result.method.space for result in run.results} - SPACES.keys()
    renamed = dict.fromkeys(typed, typed_name) if typed_name and len(typed) == 1 else {}
    table = run.table()
    # The first rate is rank-1, or the accuracy of given pairs.
    rates = table.columns[1], STRICT_TAR, EER
    shown = list(map(table.columns.index, rates))
    rows = []
    for result, row in sorted(zip(run.results, table.rows, strict=True), key=lambda p: p[0].eer):
        name = (SPACES | renamed).get(result.method.space, result.method.space)
        if len(run.spec.crops) > 1:
            name += f" · {result.variant.framing}"
        rows.append([name, *(row[column] for column in shown)])
    columns = ["Colour space", *rates]
    caption = (
        f"{run.results[0].method.title}, {split_in_words(run.spec.split)}, by EER. "
        "The winner is picked on the test images, so its lead is optimistic."
    )
    caption += "".join(f" {name} is {matrix}." for matrix, name in renamed.items())
    better = {name: table.better[name] for name in columns if name in table.better}
    return Table("Colour spaces", columns, rows, caption, better).of_database(run.dataset.name)
