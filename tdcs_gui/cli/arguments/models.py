"""The grammar of the commands that train and use a model."""

from pathlib import Path

from tdcs_gui.cli.arguments.options import (
    NewCommand,
    add_data_options,
    add_network_options,
    add_replace_option,
)


def add_model_commands(command: NewCommand) -> None:
    train = command("train", "train one method and save it as a model")
    identify = command("identify", "name every face in photos and videos, or say unknown")
    verify = command("verify", "tell whether two photos show one person")
    enrol = command("enrol", "add a person to a model, without retraining")
    people = command("people", "list, rename, merge or remove a model's people")
    add_data_options(train)
    add_network_options(train)
    for parser in (train, identify, verify, enrol, people):
        parser.add_argument("model", type=Path, metavar="MODEL", help="a .tdcsmodel file")
    train.add_argument("-m", "--method", dest="methods", action="append", help="default tdcs-local")
    train.add_argument("--metric", choices=("euclidean", "cosine"), help="default euclidean")
    train.add_argument("--split", help="use only this split's training images (default: all but "
                       "the dataset's own test images)")  # fmt: skip
    add_replace_option(train, "MODEL even if it holds enrolled people, or is no model")
    train.add_argument("--seed", type=int, metavar="S", help="seed of a random split")
    enrol.add_argument("person", metavar="NAME")
    for parser, kinds in ((identify, "a photo, a video"), (enrol, "a photo")):
        parser.add_argument(
            "photos", nargs="+", metavar="PHOTO", help=f"{kinds}, a folder or a wildcard"
        )
    enrol.add_argument("--accept-doubts", action="store_true", default=False,
                       help="enrol a doubtful crop too")  # fmt: skip
    change = people.add_mutually_exclusive_group()
    change.add_argument("--rename", nargs=2, default=None, metavar=("NAME", "NEW_NAME"))
    change.add_argument("--merge", nargs=2, default=None, metavar=("NAME", "INTO"))
    change.add_argument("--remove", nargs="+", action="extend", default=[], metavar="NAME",
                        help="delete their images and features from the file")  # fmt: skip
    for parser in (enrol, people):
        parser.add_argument("--new-person", action="store_true", default=False,
                            help="allow a name such as ANN beside ann")  # fmt: skip
    identify.add_argument("--top", type=int, default=5, metavar="N", help="matches to list")
    verify.add_argument("first", metavar="PHOTO")
    verify.add_argument("second", metavar="PHOTO")
    for parser in (identify, verify):
        parser.add_argument(
            "--far",
            type=float,
            default=0.01,
            help="false accept rate, as a fraction (default 0.01)",
        )
    for parser in (train, identify, verify, people):
        parser.add_argument("--json", action="store_true", default=False, help="print JSON")
