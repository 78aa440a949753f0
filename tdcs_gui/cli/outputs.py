"""The files that `--report` and `--export` ask for."""

from argparse import Namespace

from tdcs_gui.cli.terminal import ProgressLine
from tdcs_gui.core.errors import InputError
from tdcs_gui.project import export
from tdcs_gui.project.report import Reported
from tdcs_gui.system.atomic import require_empty_folder


def check_outputs(arguments: Namespace) -> None:
    """Whatever can be refused is refused before the long part."""
    for path in arguments.report:
        export.checked_suffix(path, export.REPORT_SUFFIXES)
        if not path.absolute().parent.is_dir():
            raise InputError(f"The folder of {path} does not exist.")
    if arguments.export:
        require_empty_folder(arguments.export)


def write_outputs(
    arguments: Namespace,
    outcome: Reported,
    images: export.Images,
    progress: ProgressLine,
) -> None:
    for path in arguments.report:
        export.save_report(outcome, path, progress)
    if arguments.export:
        export.export_all(outcome, images, arguments.export, progress)
    progress.clear()
