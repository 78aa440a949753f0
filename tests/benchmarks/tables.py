"""The second paper's tables in full: every method and size, both searches, ten repeats."""

from tdcs_gui import Experiment, reproduce
from tests.benchmarks.timing import DATA, report_limit, timed


def main():
    for preset, name, limit in (("tisop-table1", "ORL", 60), ("tisop-table2", "YaleB", 300)):
        spec = Experiment(DATA / "mat" / f"{name}_32x32.mat", repeats=10)
        seconds, result = timed(lambda p=preset, s=spec: reproduce(p, s))
        report_limit(preset, seconds, limit)
        print(result)
