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
    identify = command("identify", "name the person in each photo, or say unknown")
    verify = command("verify", "tell whether two photos show one person")
    enrol = command("enrol", "add a person to a model, without retraining")
    add_data_options(train)
    add_network_options(train)
    for parser in (train, identify, verify, enrol):
        parser.add_argument("model", type=Path, metavar="MODEL", help="a .tdcsmodel file")
    train.add_argument("-m", "--method", dest="methods", action="append", help="default tdcs-local")
    train.add_argument("--metric", choices=("euclidean", "cosine"), help="default euclidean")
    train.add_argument("--split", help="use only this split's training images (default: all but "
                       "the dataset's own test images)")  # fmt: skip
    add_replace_option(train, "MODEL even if it holds enrolled people, or is no model")
    train.add_argument("--seed", type=int, metavar="S", help="seed of a random split")
    enrol.add_argument("person", metavar="NAME")
    for parser in (identify, enrol):
        parser.add_argument("photos", nargs="+", metavar="PHOTO")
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
        parser.add_argument("--json", action="store_true", default=False, help="print JSON")
