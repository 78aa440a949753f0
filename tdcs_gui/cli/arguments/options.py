"""The options that several commands share. They are named after the fields of `Experiment`."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from tdcs_gui.core.wording import parse_shape

#: Makes a subcommand from its name and its summary.
NewCommand = Callable[[str, str], ArgumentParser]

DATASET_HELP = (
    "a folder, a .zip or .tar archive, a .csv or .txt list, a .mat, .npz or .npy file, "
    "a .tdcs project, or :demo"
)


def _size(text: str) -> tuple[int, ...]:
    try:
        shape = parse_shape(text)
    except ValueError:
        shape = ()
    if len(shape) not in (1, 2) or min(shape) < 1:
        raise ArgumentTypeError(f"“{text}” is not rows x columns, such as 32x32")
    return shape * (2 // len(shape))


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading, where the files leave it open").add_argument
    add("--role", dest="roles", action="append", metavar="FIELD=ROLE",
        help="what a column, variable or path part is, as in subject=person; "
             "tdcs info --fields lists them")  # fmt: skip
    add("--person-rule", metavar="RULE",
        help="folder, top-folder, folder-path, name, whole-name, first-field, last-field, "
             "first-number or regex:PATTERN")  # fmt: skip
    add(
        "--image-shape", type=_size, metavar="HxW", help="shape of the flat images of a matrix file"
    )
    add("--pixel-order", choices=("auto", "rows", "columns", "usual"),
        help="whether a matrix file holds each image row by row or column by column")  # fmt: skip


def add_data_options(parser: ArgumentParser, *, preset: bool = False) -> None:
    parser.add_argument("dataset", metavar="DATASET", help=DATASET_HELP)
    add = parser.add_argument_group("data").add_argument
    if not preset:
        add(
            "--size", type=_size, metavar="HxW", help="working size, rows x columns (default 32x32)"
        )
    add("--crop", dest="crops", action="append", metavar="CROP",
        help="auto (the default: align raw photos, and keep ready-made and stored crops), none, "
             "detect, align or a project's crop set; repeat it to compare")  # fmt: skip
    add("--detector-model", metavar="FILE",
        help="YuNet's ONNX file, for precise eye points, or cascades for the offline detector "
             "(default: YuNet once it is downloaded)")  # fmt: skip
    add("--boxes", metavar="PATH", help="Georgia Tech's box files, as a folder or ZIP")
    add("--preprocess", metavar="STEP", help="none, equalize, standardize or tan-triggs")
    add("--test", metavar="DATASET", help="separate test images; DATASET is then all training")
    add_reading_options(parser)
    add(
        "--database", metavar="NAME", help="one of a project's databases, by its name or its number"
    )
    add("--revision", metavar="ID", help="the state of a project's crops that an earlier run used")
    add("--relink", metavar="PATH", help="where a project's images are now")


def add_network_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("network, for -m deep").add_argument
    add("--network", metavar="FILE", help="an ONNX face network (default: the downloaded SFace)")
    add("--network-preset", choices=("sface", "arcface"),
        help="its input: RGB from 0 to 255 (sface, the default) or from -1 to 1")  # fmt: skip
    add("--network-size", type=_size, metavar="HxW",
        help="for a file that does not state it (default 112x112)")  # fmt: skip
    add("--network-channels", choices=("rgb", "bgr"), help="in place of the preset's order")
    add("--network-scaling", metavar="MEAN/STD",
        help="a value from 0 to 255 goes in as (value - MEAN) / STD; "
             "each may be three numbers with commas")  # fmt: skip


def add_run_options(
    parser: ArgumentParser, *, preset: bool = False, groups: bool = True, degrade: bool = True
) -> None:
    add = parser.add_argument_group("experiment").add_argument
    if not preset:
        add("-m", "--method", dest="methods", action="append", metavar="METHOD[:OPTION=VALUE,...]",
            help="repeat it to compare methods; see tdcs methods")  # fmt: skip
        add("--metric", choices=("euclidean", "cosine"), help="distance (default euclidean)")
        add("--split", metavar="SPLIT",
            help="first:K, random:K, kfold:K, loo, shots:1-7/14-20, folders, people:N, open:N, "
            "pairs:FILE or groups:NAME=TRAIN/TEST "
            "(default: the dataset's own, or half of each person's images)")  # fmt: skip
    if degrade and not preset:
        add("--degrade", action="append", metavar="KIND=LEVEL",
            help="change the test images alone: resolution=16, blur=3, noise=20, jpeg=10, "
                 "exposure=-2, cast=0.2 or occlusion=0.4; repeat it to combine")  # fmt: skip
    if groups and not preset:
        add("--by", metavar="NAME",
            help="give the rates of each value of this attribute, at one threshold")  # fmt: skip
    add("--repeats", type=int, metavar="N", help="how often to draw a random split")
    add("--seed", type=int, metavar="S", help="seed of the random splits (default 0)")
    add("--jobs", type=int, metavar="N", default=None, help="cores to use (default: all)")
    add(
        "--cluster",
        dest="jobs",
        default=None,
        metavar="ADDRESS",
        help="a Dask scheduler to run on; the working-size images are sent to it",
    )
    add_output_options(parser)


def add_output_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", default=False, help="print JSON in place of a table")
    add("--report", type=Path, action="append", default=[], metavar="FILE",
        help="write a report as .html or .pdf")  # fmt: skip
    add("--export", type=Path, default=None, metavar="FOLDER",
        help="write the reports and every table, figure and score matrix")  # fmt: skip


def add_replace_option(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("--replace", action="store_true", default=False, help=f"replace {what}")
