"""From parsed options to an `Experiment`."""

from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from tdcs_gui.experiment.spec import Experiment


def given_options(arguments: Namespace) -> dict[str, Any]:
    names = {field.name for field in fields(Experiment)}
    return {name: value for name, value in vars(arguments).items() if name in names}


def experiment_of(arguments: Namespace, **defaults: Any) -> Experiment:
    return with_project_settings(defaults | given_options(arguments))


def with_project_settings(given: dict[str, Any], *, suit: bool = True) -> Experiment:
    """The options that were given, over a project's own settings where there is one."""
    spec = Experiment(**given)
    if spec.from_project and not spec.revision:
        from tdcs_gui.project.project import project_settings  # noqa: PLC0415 - slow to import

        saved = project_settings(Path(spec.dataset), spec.database, suit=suit)
        spec = replace(saved, baseline="" if spec.methods else saved.baseline, over=())
        return replace(spec, **given)
    return spec
