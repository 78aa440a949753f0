"""The experiments of a study: one for each database, with the same methods and curves."""

from collections.abc import Sequence
from dataclasses import replace

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.dataset import check_size
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.method_result import Variant
from tdcs_gui.experiment.method_spec import MethodSpec, parse_values
from tdcs_gui.experiment.networks import NetworkChoice, needs_network, open_network
from tdcs_gui.experiment.results import baseline_index
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.studies.names import MAX_DATABASES, database_names
from tdcs_gui.experiment.sweep import sweepable
from tdcs_gui.experiment.variants import default_methods
from tdcs_gui.reports.looks import Look, looks_of


def names_of(specs: Sequence[Experiment]) -> list[str]:
    return database_names((spec.database, spec.locations) for spec in specs)


def checked(specs: Sequence[Experiment], *, features: bool) -> list[Experiment]:
    """With the methods that they left open. A fault in the settings is refused before any work.

    `features` says that no database has images.
    """
    if not 1 <= len(specs) <= MAX_DATABASES:
        raise InputError(f"A study takes from 1 to {MAX_DATABASES} databases.")
    stated = {tuple(dict.fromkeys(spec.methods)) for spec in specs if spec.methods}
    if len(stated) > 1:
        raise InputError("The databases have different methods. Give one list for the study.")
    methods = stated.pop() if stated else default_methods(color=True, features=features)
    specs = [replace(spec, methods=methods) for spec in specs]
    if len({(spec.over, spec.measure) for spec in specs}) > 1:
        raise InputError("All databases of a study take the same curves and the same measure.")
    for spec in specs:
        Design.of(spec)
        check_size(spec.size)
        if not _has_its_baseline(spec):
            raise InputError(f"The baseline {spec.baseline} is not one of the study's methods.")
    for spec in {NetworkChoice.of(spec): spec for spec in specs if needs_network(spec)}.values():
        open_network(spec)
    axes = sweepable(list(map(MethodSpec.parse, methods)))
    taken = set()
    for over in specs[0].over:
        name, _, values = (part.strip() for part in over.partition("="))
        if name not in axes:
            raise InputError(f"There is no curve over “{name}”. Use {', '.join(axes)}.")
        if name in taken:
            raise InputError(f"There are two curves over {name}. Give all its values to one.")
        taken.add(name)
        parse_values(axes[name], values)
    return specs


def looks_in(spec: Experiment) -> dict[str, list[Look]]:
    """Of each method on each crop set. They stay the same where some methods are left out."""
    sets = max(1, len(spec.crops))
    looks = looks_of([MethodSpec.parse(m).name for m in spec.methods for _ in range(sets)])
    return {method: looks[sets * at : sets * (at + 1)] for at, method in enumerate(spec.methods)}


def with_methods(spec: Experiment, methods: Sequence[str]) -> Experiment:
    """If the baseline is not among them, the first takes its place."""
    spec = replace(spec, methods=methods)
    return spec if _has_its_baseline(spec) else replace(spec, baseline="")


def _has_its_baseline(spec: Experiment) -> bool:
    plain = [Variant(method=m, crop_set="", label="", color="", dashes=()) for m in spec.methods]
    try:
        baseline_index(spec.baseline.partition("@")[0], plain)
    except InputError:
        return False
    return True
