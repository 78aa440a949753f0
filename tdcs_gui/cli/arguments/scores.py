"""The grammar of `tdcs scores`."""

from tdcs_gui.cli.arguments.options import NewCommand, add_output_options


def add_scores_command(command: NewCommand) -> None:
    scores = command("scores", "rate the scores that other systems gave")
    add = scores.add_argument
    add("files", nargs="*", default=[], metavar="FILE",
        help="bob's 4-column, 5-column or CSV file, or a .mat or .npz score matrix")  # fmt: skip
    add("--genuine", action="append", default=[], metavar="FILE",
        help="a list of genuine scores; repeat it, and --impostor, for more systems")  # fmt: skip
    add("--impostor", action="append", default=[], metavar="FILE", help="its impostor scores")
    add("--alike", action="append", default=[], choices=("auto", "high", "low"),
        help="which scores mean alike (default: where the genuine ones lie); "
             "once for all systems, or once for each")  # fmt: skip
    add("--name", dest="names", action="append", default=[], metavar="NAME",
        help="once for each system: the FILEs, then the lists")  # fmt: skip
    add_output_options(scores)
