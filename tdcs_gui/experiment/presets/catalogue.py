"""The presets by name, and the function that runs one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import Collection
from tdcs_gui.data.protocols.registry import default_protocol
from tdcs_gui.experiment.loading import load_data
from tdcs_gui.experiment.presets import isometric_paper, tdcs_paper
from tdcs_gui.experiment.presets.bench import Bench, looks_like
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.experiment.provenance import software_versions
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.tasks import Jobs
from tdcs_gui.reports.blocks import Block

_SPLITS = {"AR": "shots:1-7/14-20", "Georgia Tech": "first:8"}


@dataclass(frozen=True)
class Preset:
    paper: str
    experiment: str
    database: str
    run: Callable[[Bench], list[Block]]
    repeats: int = 1
    compares_crops: bool = False

    @property
    def title(self) -> str:
        return f"{self.paper} paper, {self.experiment}"


PRESETS = {
    "tdcs-fig4": Preset("TDCS", "Fig. 4: convergence", "AR", tdcs_paper.convergence),
    "tdcs-table1": Preset("TDCS", "Table I: time and iterations", "AR", tdcs_paper.timing),
    "tdcs-fig5": Preset(
        "TDCS", "Eq. 44, 45 and Fig. 5: colour components", "AR", tdcs_paper.colors
    ),
    "tdcs-fig6": Preset("TDCS", "Fig. 6: ROC curves", "AR", tdcs_paper.roc),
    "tdcs-fig7": Preset(
        "TDCS", "Fig. 7: 2D-LDA on T1, D1 and gray", "AR", tdcs_paper.first_components
    ),
    "tdcs-fig8": Preset(
        "TDCS", "Eq. 46, 47 and Fig. 8: colour components", "Georgia Tech", tdcs_paper.colors
    ),
    "tdcs-fig9": Preset(
        "TDCS", "Fig. 9: ROC curves", "Georgia Tech", tdcs_paper.roc, compares_crops=True
    ),
    "tdcs-fig10": Preset(
        "TDCS", "Fig. 10: 2D-LDA on T1, D1 and gray", "Georgia Tech", tdcs_paper.first_components
    ),
    "tisop-table1": Preset(
        "TIsoProjection", "Table 1: recognition rates", "ORL", isometric_paper.recognition_table, 10
    ),
    "tisop-table2": Preset(
        "TIsoProjection",
        "Table 2: recognition rates",
        "YaleB",
        isometric_paper.recognition_table,
        10,
    ),
}


def find_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"There is no preset “{name}”. Choose from {', '.join(PRESETS)}.")
    return PRESETS[name]


def as_presets_run(spec: Experiment) -> Experiment:
    """The experiment without the settings that a preset fixes itself."""
    return replace(
        spec, methods=(), size=(32, 32), split="auto", metric="euclidean", select="validation",
        baseline="", over=(), measure="rank1", degrade=(), by="",
        **Experiment("").network_settings,
    )  # fmt: skip


def run_preset(
    name: str,
    spec: Experiment,
    collection: Collection,
    *,
    callback: Callback = no_callback,
    jobs: Jobs = None,
) -> Reproduction:
    preset = find_preset(name)
    collection.source.require_images("A paper's experiment")
    crops = spec.crops[:1]
    if preset.compares_crops:
        crops = spec.crops if len(spec.crops) > 1 else _head_and_aligned(collection, spec) or crops
    spec = as_presets_run(replace(spec, crops=crops))
    data = load_data(spec, collection, callback)
    spec = replace(spec, **data.downloads)
    native = looks_like(preset.database, data.first)
    split = (native and _SPLITS.get(preset.database)) or str(default_protocol(data.first))
    bench = Bench(preset.database, replace(spec, split=split), data, callback, jobs)
    if not native:
        bench.notes.append(
            f"The paper ran this on {preset.database}, and this dataset is not the whole of that. "
            "The verdicts say whether its claims carry over to these images."
        )
    blocks = preset.run(bench)
    summary = data.summary
    return Reproduction(name, preset.title, spec, summary, blocks, bench.notes, software_versions())


def _head_and_aligned(collection: Collection, spec: Experiment) -> tuple[str, ...]:
    """One crop set of each kind, preferring the chosen one; empty unless there are both."""
    names = sorted(collection.crop_sets, key=lambda name: name not in spec.crops)
    head = [name for name in names if not collection.crop_sets[name].aligned]
    aligned = [
        name
        for name in names
        if collection.crop_sets[name].aligned and collection.crop_sets[name].crops
    ]
    return (head[0], aligned[0]) if head and aligned and set(spec.crops) <= set(names) else ()
