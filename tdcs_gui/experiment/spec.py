"""The one description of an experiment that the window, the command line and the API share."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.metrics.distances import Metric
from tdcs_gui.core.wording import shape_text
from tdcs_gui.data.faces.network_input import Channels, NetworkPreset
from tdcs_gui.data.images.crops import Size
from tdcs_gui.data.reading import Answers, PixelOrder

Selection = Literal["validation", "test"]
Kind = Literal["comparison", "sweep", "reproduction", "study", "inquiry"]
Question = Literal["colour", "face"]
Measure = Literal["rank1", "tar", "eer"]

AUTO = "auto"
#: The `detector_model` that keeps to the offline detector even once YuNet is downloaded.
CASCADES = "cascades"
PROJECT_SUFFIX, MODEL_SUFFIX = ".tdcs", ".tdcsmodel"
MEASURE_NAMES: dict[Measure, str] = {"rank1": "Rank-1", "tar": "TAR at 0.1% FAR", "eer": "EER"}
QUESTIONS: dict[Question, str] = {"colour": "Does colour help here?", "face": "Is it the face?"}
#: Repeatable command-line options, whose names differ from their fields'.
REPEATED_FLAGS = {
    "methods": "--method",
    "crops": "--crop",
    "over": "--over",
    "roles": "--role",
    "degrade": "--degrade",
}
#: Written out even at their defaults, so that a copied command does not depend on those.
#: A preset fixes the first two itself.
_ALWAYS_STATED = ("size", "split", "repeats", "seed")


@dataclass(frozen=True)
class Experiment:
    """What to run. Each field is the command-line option of the same name.

    Parameters
    ----------
    dataset : str or path
        A folder, an archive, a list, a matrix file, a project, or ":demo".
    methods : sequence of str
        Such as "tdcs" or "cid:pca=100". With none, the TDCS paper's methods that suit the data.
    size : (int, int)
        The rows and columns to which every crop is resized.
    split : str
        The protocol, such as "first:8" or "kfold:5". "auto" takes the dataset's own split, or
        else the first half of each person's images.
    repeats, seed : int
        How many splits a random protocol draws, and from which seed.
    metric : {"euclidean", "cosine"}
    select : {"validation", "test"}
        How one of several listed settings is chosen. "test" is optimistic.
    baseline : str
        The method that the others are tested against; by default the first.
    crops : sequence of str
        "auto" (the default), "none", "detect", "align" or a project's crop sets, to compare.
    preprocess : str
        Applied to each crop, such as "standardize" or "tan-triggs".
    test : str or path
        A separate dataset of test images.
    person_rule : str
        Which part of a path names the person, such as "folder" or "regex:PATTERN".
    image_shape : (int, int), optional
        Of the flat images in a matrix file.
    boxes : str or path
        A folder of box files, one for each image.
    detector_model : str or path
        A YuNet file, to find faces with; by default the downloaded one. With none, or with
        "cascades", the offline detector is used.
    revision : str
        The state of a project's crops that an earlier run used.
    relink : str or path
        Where a project's images are now.
    over : sequence of str
        A sweep's one or two axes, such as "dims=2..20".
    measure : {"rank1", "tar", "eer"}
        What a sweep scores.
    roles : sequence of str
        What a column, variable or part of the paths is, such as "subject=person".
    pixel_order : {"auto", "rows", "columns", "usual"}
        Whether a matrix file holds each image row by row or column by column.
    network : str or path
        The ONNX face network of the method "deep"; by default the downloaded SFace.
    network_preset : {"sface", "arcface"}
        The network's input: RGB from 0 to 255, or from −1 to 1. The next three override it.
    network_size : (int, int), optional
        Rows and columns, for a file that does not state them. By default 112×112.
    network_channels : {"rgb", "bgr"}, optional
    network_scaling : str
        "MEAN/STD", such as "127.5/128": a value from 0 to 255 goes in as (value − MEAN) / STD.
        Each may be three numbers with commas between them, in the network's channel order.
    degrade : sequence of str
        Changes to the test images alone, such as "resolution=16" or "cast=0.2".
    by : str
        An attribute of the images. Each of its values gets rates of its own.
    database : str
        Its name. It picks one of a project's databases, and heads its column in a study.

    Examples
    --------
    >>> print(Experiment(":demo", ["tdcs"], split="first:6").as_command())
    tdcs run :demo --method tdcs --size 32x32 --split first:6 --repeats 1 --seed 0
    """

    dataset: str
    methods: Sequence[str] = ()
    size: Size = (32, 32)
    split: str = "auto"
    repeats: int = 1
    seed: int = 0
    metric: Metric = "euclidean"
    select: Selection = "validation"
    baseline: str = ""
    crops: Sequence[str] = ()
    preprocess: str = "none"
    test: str = ""
    person_rule: str = "auto"
    image_shape: Size | None = None
    boxes: str = ""
    detector_model: str = ""
    revision: str = ""
    relink: str = ""
    over: Sequence[str] = ()
    measure: Measure = "rank1"
    roles: Sequence[str] = ()
    pixel_order: PixelOrder = "auto"
    network: str = ""
    network_preset: NetworkPreset = "sface"
    network_size: Size | None = None
    network_channels: Channels | None = None
    network_scaling: str = ""
    degrade: Sequence[str] = ()
    by: str = ""
    database: str = ""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, os.PathLike):
                value = os.fspath(value)
            elif field.name in REPEATED_FLAGS and isinstance(value, str):
                value = (value,)
            object.__setattr__(self, field.name, tuple(value) if isinstance(value, list) else value)
        kinds = {
            "metric": Metric,
            "select": Selection,
            "measure": Measure,
            "pixel_order": PixelOrder,
            "network_preset": NetworkPreset,
            **({"network_channels": Channels} if self.network_channels else {}),
        }
        for name, choices in kinds.items():
            if getattr(self, name) not in get_args(choices):
                raise InputError(f"{name} must be {' or '.join(get_args(choices))}.")

    @property
    def from_project(self) -> bool:
        return self.dataset.lower().endswith(PROJECT_SUFFIX) and not os.path.isdir(self.dataset)  # noqa: PTH112

    @property
    def lacks_its_project(self) -> bool:
        """Whether it needs edits that only a project holds, and names none."""
        return bool(self.revision) and not self.from_project

    @property
    def locations(self) -> list[str]:
        return [self.dataset, self.test] if self.test else [self.dataset]

    @property
    def answers(self) -> Answers:
        """The fields that say how the files are read."""
        return Answers(self.person_rule, tuple(self.roles), self.image_shape, self.pixel_order)

    def with_answers(self, answers: Answers) -> "Experiment":
        return replace(self, **vars(answers))

    @property
    def network_settings(self) -> dict[str, Any]:
        """The fields that name the network and its input."""
        return {name: value for name, value in vars(self).items() if name.startswith("network")}

    def on_images(self, locations: Sequence[str]) -> "Experiment":
        """The same experiment on one source location, or on a training and a test one."""
        dataset, *test = locations
        return replace(self, dataset=dataset, test="".join(test))

    def on_project(self, path: os.PathLike[str]) -> "Experiment":
        """The same experiment on a project, which fixes its own images and people."""
        return replace(self, dataset=os.fspath(path), test="").with_answers(Answers())

    def stated(self, preset: str = "") -> dict[str, Any]:
        """The fields, other than the dataset, that are needed to repeat this experiment."""
        values = ((field, getattr(self, field.name)) for field in fields(self)[1:])
        always = _ALWAYS_STATED[2:] if preset else _ALWAYS_STATED
        return {f.name: v for f, v in values if v != f.default or f.name in always}

    def as_command(self, preset: str = "", question: str = "") -> str:
        """The command that repeats this experiment, quoted for sh, or on Windows for PowerShell."""
        action = ["reproduce", preset] if preset else ["sweep" if self.over else "run"]
        action = ["ask", question] if question else action
        words = map(shell_word, ["tdcs", *action, self.dataset])
        return " ".join([*words, as_options(self.stated(preset))])

    def as_python(self, preset: str = "", question: str = "") -> str:
        """A script that repeats this experiment."""
        function = "reproduce" if preset else "run_sweep" if self.over else "run_experiment"
        function = "ask" if question else function
        leading = f"{preset or question!r}, " if preset or question else ""
        arguments = "".join(
            f"    {name}={value!r},\n" for name, value in self.stated(preset).items()
        )
        return (
            f"from tdcs_gui import Experiment, {function}\n\n"
            f"experiment = Experiment(\n    {self.dataset!r},\n{arguments})\n"
            f"result = {function}({leading}experiment)\n"
            "print(result)\n"
        )


def option_pairs(settings: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The flag and the text of each of these fields of an `Experiment`."""
    for name, value in settings.items():
        flag = REPEATED_FLAGS.get(name, f"--{name.replace('_', '-')}")
        for item in value if name in REPEATED_FLAGS else [value]:
            yield flag, shape_text(item, "x") if isinstance(item, tuple) else str(item)


def as_options(settings: Mapping[str, Any]) -> str:
    """These fields of an `Experiment` as they are typed on the command line."""
    words = []
    for flag, text in option_pairs(settings):
        words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return " ".join(map(shell_word, words))


def shell_word(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    if re.fullmatch(r"(--)?[a-z][a-z0-9-]*", word):
        return word
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
