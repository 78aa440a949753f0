"""All that the window shows of the decoded dataset, worked out away from its thread."""
# ruff: noqa: PLC0415 - the slow imports wait until the window is up

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.progress import Callback
from tdcs_gui.data.collection import Collection, Sample, Side
from tdcs_gui.experiment.inputs import inputs_of
from tdcs_gui.experiment.spec import Experiment

if TYPE_CHECKING:
    from tdcs_gui.data.health import Finding
    from tdcs_gui.data.summary import DatasetSummary
    from tdcs_gui.experiment.loading import ExperimentData


@dataclass(frozen=True, eq=False)
class Overview:
    data: "ExperimentData"
    summary: "DatasetSummary"
    findings: list["Finding"]
    #: Why to look at an image, by key, the most doubtful first.
    review: dict[str, str]
    mean_face: Array
    #: The split, with "auto" resolved.
    protocol: str = ""
    #: Each used image's side in the first split, by key.
    sides: dict[str, Side] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    split_problem: str = ""

    def source_size(self, sample: Sample) -> tuple[int, int] | None:
        """The width and height of a sample's picture, if it was decoded."""
        if (row := self.data.first.row_of.get(sample.key)) is None:
            return None
        width, height = self.data.first.source_sizes[row].tolist()
        return width, height

    def holds(self, collection: Collection, spec: Experiment) -> bool:
        """Whether these are the images that `spec` would load from `collection`."""
        from tdcs_gui.data.protocols.registry import lists_images

        if lists_images(spec.split):
            return False
        return self.data.collection is collection and list(self.data.names) == inputs_of(spec)


def overview(
    collection: Collection, spec: Experiment, earlier: Overview | None, callback: Callback
) -> Overview:
    from tdcs_gui.data.health import check_health, review_queue
    from tdcs_gui.data.protocols.plan import make_plan
    from tdcs_gui.data.protocols.registry import Sampling, default_protocol
    from tdcs_gui.experiment.loading import listed_by, load_data, narrowed

    # The gallery shows every image, whichever of them the protocol lists.
    everything = replace(spec, split="auto")
    if earlier is None or not earlier.holds(collection, everything):
        data = load_data(everything, collection, callback)
        summary = data.summary
        review = review_queue(data.first, collection.crop_sets[spec.crops[0]])
        mean_face = data.first.images.mean(axis=0)
        earlier = Overview(data, summary, check_health(data.first), review, mean_face)
    dataset = earlier.data.first
    protocol = str(default_protocol(dataset)) if spec.split == "auto" else spec.split
    result = replace(earlier, protocol=protocol, sides={}, notes=[], split_problem="")
    try:
        if (listed := listed_by(spec, collection)) is not collection:
            dataset = narrowed(dataset, listed)
        plan = make_plan([dataset], Sampling.parse(protocol, 1, spec.seed))
    except InputError as error:
        return replace(result, split_problem=str(error))
    first = plan.trials[0][0]
    used: tuple[tuple[Side, Array], ...] = (
        ("train", first.fit),
        ("train", first.gallery),
        ("test", first.probes),
    )
    sides = {dataset.samples[row].key: side for side, rows in used for row in rows.tolist()}
    return replace(result, sides=sides, notes=list(plan.notes))
