"""The parts of a project that need a plug-in which is missing. They are kept as they are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.methods.registry import METHODS, all_methods
from tdcs_gui.data.collection import Collection
from tdcs_gui.experiment.method_spec import MethodSpec, fused_parts, without_label
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.storage.schemas.project import Run, RunHeading


@dataclass(frozen=True, eq=False)
class UnopenedRun:
    record: Run
    #: The samples and crops that it was made from, for each of its databases.
    collections: Sequence[Collection]


@dataclass(frozen=True, eq=False)
class Unopened:
    runs: Sequence[UnopenedRun] = ()
    #: The settings as they were stored, with the methods that are missing.
    settings: Experiment | None = None
    #: What to tell the user, as sentences.
    notes: Sequence[str] = ()

    @property
    def last_number(self) -> int:
        return max((run.record.number for run in self.runs), default=0)

    def put_back(self, settings: Experiment) -> Experiment:
        """`settings` with the missing methods, unless the user has since chosen others."""
        stored = self.settings
        if stored is None or settings.methods != (usable := without_missing(stored)).methods:
            return settings
        baseline = stored.baseline if settings.baseline == usable.baseline else settings.baseline
        return replace(settings, methods=stored.methods, baseline=baseline)


def plug_ins(methods: Iterable[str]) -> list[str]:
    """The names of those of these methods that are not built in."""
    parts = (part for method in methods for part in fused_parts(without_label(method)[0]))
    names = (name for part in parts for name in (_name(part), *_held_names(part)))
    return [name for name in dict.fromkeys(names) if name not in METHODS]


def why_missing(methods: Iterable[str]) -> str:
    """Which plug-ins keep these methods from being used, or empty."""
    causes = []
    for method in methods:
        for name in plug_ins([method]):
            try:
                MethodSpec.parse(method)
            except InputError as error:
                installed = name in all_methods()
                state = (
                    f"has changed ({error})" if installed else "is not installed, or fails to load"
                )
                causes.append(f"the method “{name}” {state}")
    return ", and ".join(dict.fromkeys(causes))


def without_missing(settings: Experiment) -> Experiment:
    methods = [method for method in settings.methods if not why_missing([method])]
    lost = why_missing([settings.baseline.partition("@")[0]])
    return replace(settings, methods=methods, baseline="" if lost else settings.baseline)


def run_note(run: RunHeading, cause: str) -> str:
    return f"Run {run.number} stays in the project, but cannot be opened: {cause}."


def settings_notes(settings: Experiment) -> list[str]:
    cause = why_missing(settings.methods)
    return [f"Left out of the project's settings for now: {cause}."] if cause else []


def _name(method: str) -> str:
    return re.split("[:,]", method)[0].strip().lower()


def _held_names(method: str) -> list[str]:
    """The names of what a built-in classifier comes after."""
    bare = re.sub(r"\(.*?\)|\s", "", method.lower())
    held = re.search("[:,]after=([^:,]+)", bare)
    return held[1].split("/") if held and _name(method) in METHODS else []
