"""The grammar of `tdcs study`."""

from argparse import ArgumentParser

from tdcs_gui.cli.arguments.options import (
    NewCommand,
    add_data_options,
    add_network_options,
    add_run_options,
)


def add_study_command(command: NewCommand) -> None:
    study = command("study", "compare methods on several databases, with mean ranks")
    add_experiment_options(study)
    add = study.add_argument
    add("others", nargs="*", default=[], metavar="DATASET",
        help="more of them; a project stands for its databases, "
             "and 'PATH as NAME' names one")  # fmt: skip
    add("--over", action="append", metavar="AXIS=VALUES",
        help="add a curve on each database, as in resolution=8/16/32; "
             "repeat it for more curves")  # fmt: skip
    add("--measure", choices=("rank1", "tar", "eer"),
        help="of the curves and the first table (default rank1)")  # fmt: skip
    add("--for", dest="own", nargs=2, action="append", default=[],
        metavar=("DATABASE", "OPTION=VALUE"),
        help="an option for one database, by its name or its number, "
             "as in --for 2 split=first:5")  # fmt: skip


def add_experiment_options(parser: ArgumentParser) -> None:
    """Those in which the databases of a study may differ, and `--method`."""
    add_data_options(parser)
    add_run_options(parser)
    add_network_options(parser)
    parser.add_argument("--select", choices=("validation", "test"),
                        help="how to choose among listed settings; test is optimistic")  # fmt: skip
    parser.add_argument("--baseline", metavar="METHOD", help="test the others against this method")
