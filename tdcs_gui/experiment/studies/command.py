"""The command and the script that repeat a study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tdcs_gui.experiment.spec import Experiment, as_options, option_pairs, shell_word


def study_command(specs: Sequence[Experiment]) -> str:
    datasets = (" as ".join(filter(None, [spec.dataset, spec.database])) for spec in specs)
    shared, own = shared_and_own([replace(spec, database="") for spec in specs])
    options = (own_options(str(number), settings) for number, settings in enumerate(own, 1))
    words = ["tdcs study", *map(shell_word, datasets), as_options(shared), *options]
    return " ".join(filter(None, words))


def study_script(specs: Sequence[Experiment]) -> str:
    shared, own = shared_and_own(specs)
    lines = ["from tdcs_gui import Experiment, run_study", "", "shared = dict("]
    lines += [f"    {name}={value!r}," for name, value in shared.items()]
    lines += [")", "experiments = ["]
    for spec, settings in zip(specs, own, strict=True):
        arguments = "".join(f"{name}={value!r}, " for name, value in settings.items())
        lines.append(f"    Experiment({spec.dataset!r}, {arguments}**shared),")
    return "\n".join([*lines, "]", "result = run_study(experiments)", "print(result)", ""])


def own_options(database: str, settings: Mapping[str, Any]) -> str:
    """These fields of an `Experiment` as they are typed for one database."""
    pairs = (f"{flag.removeprefix('--')}={text}" for flag, text in option_pairs(settings))
    return " ".join(f"--for {shell_word(database)} {shell_word(pair)}" for pair in pairs)


def shared_and_own(specs: Sequence[Experiment]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The stated settings on which all agree, and the others of each."""
    stated = [spec.stated() for spec in specs]
    shared = {
        name: value
        for name, value in stated[0].items()
        if all(getattr(spec, name) == value for spec in specs)
    }
    return shared, [{n: value for n, value in own.items() if n not in shared} for own in stated]
