"""Enrolling, renaming, merging and removing people, with the questions that they raise."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.wording import counted
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.jobs import Job
from tdcs_gui.gui.model_files import ModelFiles
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.recognition.answers import Face
from tdcs_gui.recognition.consent import NeedsConsent
from tdcs_gui.recognition.model import Model

if TYPE_CHECKING:
    from tdcs_gui.recognition.takes import Shot

#: The most frames of one take that are enrolled. Each one makes everybody's threshold stricter.
_ENROLLED_FRAMES = 6

FacesOf = Callable[[Model, Job], Sequence[Face]]


class GalleryEdits:
    """`report` shows why an edit was refused."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, report: Callable[[str], object]
    ) -> None:
        self._parent, self._state, self._report = parent, workspace.recognition, report
        self._files = ModelFiles(parent, workspace)

    def enrol_files(self) -> None:
        if photos := prompts.ask_files(self._parent, "Choose photos of the person"):
            question = f"Who is in the {counted(len(photos), 'photo')}?"
            self._ask_name(question, partial(_faces_in_files, photos))

    def enrol_chosen(self) -> None:
        """Enrol the chosen face: from its photo, or from the next few seconds of a video."""
        viewing = self._state.viewing
        if viewing.stills:
            still, number = viewing.stills[0], viewing.stills[0].chosen
            self._ask_name("Who is this?", lambda model, _: [still.face(model, number)])
        else:
            viewing.playback.start_take(self._enrol_take)

    def rename(self, person: str) -> None:
        name = prompts.ask_text(self._parent, "Rename", f"New name for {person}:", person)
        if name is not None and name != person:
            self._rename(person, name)

    def merge(self, person: str) -> None:
        assert self._state.model is not None
        others = [other for other in self._state.model.people if other != person]
        question = f"Give the images of {person} to whom?"
        if into := prompts.ask_text(self._parent, "Merge", question, "", others):
            self._merge(person, into)

    def remove(self, person: str) -> None:
        model, path = self._state.model, self._state.path
        assert model is not None
        where = f"{path.name}, which is saved at once" if path else "this model"
        question = f"Delete the images and features of {person} from {where}?"
        question = f"{question}\n\n{model.trace_of(person)}".strip()
        if prompts.choose(self._parent, "Remove", question, ["Remove"]):
            self._state.change(
                lambda model, _: model.remove(person),
                f"Removing {person}",
                lambda _: f"Removed {person}",
                self._refused,
                partial(self._files.write, path) if path else lambda: None,
            )

    def _enrol_take(self, shots: "list[Shot]") -> None:
        from tdcs_gui.recognition import takes  # noqa: PLC0415 - slow to import

        if len(shots) < takes.FEWEST:
            self._report(takes.LOST)
            return
        best = takes.best_of(shots, _ENROLLED_FRAMES)
        self._ask_name("Who is this?", lambda model, _: takes.faces_of(model, best))

    def _ask_name(self, question: str, faces_of: FacesOf) -> None:
        if person := (prompts.ask_text(self._parent, "Enrol", question) or "").strip():
            self._enrol(person, faces_of)

    def _enrol(self, person: str, faces_of: FacesOf, **consent: bool) -> None:
        def refused(error: InputError) -> None:
            if not isinstance(error, NeedsConsent):
                self._report(f"{person} was not enrolled. {error}")
                return
            same, other = f"Add to {error.known}", "Another person"
            answers = (same, other) if error.known else ("Enrol anyway",)
            if (answer := prompts.choose(self._parent, "Enrol", error.cause, answers)) == same:
                self._enrol(error.known, faces_of, **consent)
            elif answer:
                self._enrol(person, faces_of, **consent, **{error.keyword: True})

        self._state.change(
            lambda model, job: model.enrol(person, faces_of(model, job), **consent),
            f"Enrolling {person}",
            lambda added: f"Enrolled {person} from {counted(added, 'photo')}",
            refused,
        )

    def _rename(self, person: str, name: str, *, new_person: bool = False) -> None:
        def refused(error: InputError) -> None:
            if not isinstance(error, NeedsConsent):
                self._refused(error)
                return
            answers = merge, _ = f"Merge into {error.known}", "Another person"
            if (answer := prompts.choose(self._parent, "Rename", error.cause, answers)) == merge:
                self._merge(person, error.known)
            elif answer:
                self._rename(person, name, new_person=True)

        self._state.change(
            lambda model, _: model.rename(person, name, new_person=new_person),
            f"Renaming {person}",
            lambda _: f"Renamed {person} to {name}",
            refused,
        )

    def _merge(self, person: str, into: str) -> None:
        self._state.change(
            lambda model, _: model.merge(person, into),
            f"Merging {person}",
            lambda _: f"Merged {person} into {into}",
            self._refused,
        )

    def _refused(self, error: InputError) -> None:
        self._report(str(error))


def _faces_in_files(photos: Sequence[Path], model: Model, job: Job) -> list[Face]:
    faces: list[Face] = []
    for photo in photos:
        job.callback(len(faces), len(photos), job.title)
        faces.append(replace(model.look_at(photo), name=photo.name))
    return faces
