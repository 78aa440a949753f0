"""The parser of the `tdcs` command."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path

from tdcs_gui.cli.arguments.models import add_model_commands
from tdcs_gui.cli.arguments.options import (
    add_data_options,
    add_network_options,
    add_reading_options,
    add_replace_option,
    add_run_options,
)
from tdcs_gui.cli.arguments.scores import add_scores_command
from tdcs_gui.cli.arguments.study import add_experiment_options, add_study_command
from tdcs_gui.version import __version__


def build_parser() -> ArgumentParser:
    parser = ArgumentParser("tdcs", description="Colour and tensor subspace face recognition.")
    parser.add_argument("--version", action="version", version=f"TDCS Studio {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        # Options that were not given stay absent, so that a project's settings can fill them.
        return commands.add_parser(
            name, help=summary, description=summary, argument_default=SUPPRESS
        )

    add_experiment_options(command("run", "train and compare methods"))

    sweep = command("sweep", "score methods over one or two settings")
    add_data_options(sweep)
    add_run_options(sweep, groups=False)
    add_network_options(sweep)
    sweep.add_argument("--over", action="append", required=True, metavar="AXIS=VALUES",
                       help="dims, rows, cols, train, size, a degradation or an option, "
                            "as in dims=2..20..2")  # fmt: skip
    sweep.add_argument("--measure", choices=("rank1", "tar", "eer"), help="default rank1")

    add_study_command(command)

    reproduce = command("reproduce", "rerun an experiment of the papers")
    reproduce.add_argument("preset", metavar="PRESET", help="see tdcs presets")
    add_data_options(reproduce, preset=True)
    add_run_options(reproduce, preset=True)

    ask = command("ask", "answer “Does colour help here?” or “Is it the face?”")
    ask.add_argument("question", metavar="QUESTION", help="colour or face")
    add_data_options(ask)
    add_run_options(ask, groups=False, degrade=False)
    add_network_options(ask)

    rank = command("rank", "rank colour spaces for one method (default 2dlda)")
    add_data_options(rank)
    add_run_options(rank, groups=False)
    rank.add_argument(
        "--matrix", action="append", default=[], help="a space of your own, as in '[1 0 0; 0 1 -1]'"
    )

    add_scores_command(command)
    add_model_commands(command)

    info = command("info", "say how a dataset is read, and check its health")
    add_data_options(info)
    info.add_argument("--fields", action="store_true", default=False,
                      help="list the columns, variables or path parts")  # fmt: skip
    info.add_argument("--json", action="store_true", default=False, help="print JSON")

    crop = command("crop", "save a dataset's crops")
    add_data_options(crop)
    crop.add_argument("target", type=Path, metavar="TARGET", help="a new folder, .npz or .mat")
    add_replace_option(crop, "TARGET even if it is a file that this command did not write")

    update = command("update", "take changes of its images into a project, keeping edits and runs")
    update.add_argument("dataset", metavar="PROJECT", help="a .tdcs file")
    update.add_argument("--relink", metavar="PATH", help="where its images are now")
    update.add_argument("--detector-model", metavar="FILE", help="YuNet's file, for new images")
    update.add_argument("--database", metavar="NAME", help="only this one of its databases")
    add_reading_options(update)

    download = command("download", "list or fetch public datasets and networks (YuNet, SFace)")
    download.add_argument("name", nargs="?", default=None, metavar="NAME")
    download.add_argument("--file", type=Path, default=None, help="a copy that you fetched by hand")

    command("methods", "list the methods and their options")
    command("presets", "list the papers' experiments")
    command("clear-cache", "delete the cached crops, detections and embeddings")
    return parser
