"""The subcommands that make and use a model."""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from tdcs_gui.api.models import train_model
from tdcs_gui.cli.settings import experiment_of
from tdcs_gui.cli.terminal import ProgressLine, show, tell
from tdcs_gui.core.errors import InputError
from tdcs_gui.data.images.crops import NO_FACE
from tdcs_gui.data.images.decoding import IMAGE_SUFFIXES
from tdcs_gui.recognition.answers import Face, Identification, caveat, doubts_of
from tdcs_gui.recognition.batch import answers_for, files_of
from tdcs_gui.recognition.consent import NeedsConsent
from tdcs_gui.recognition.model import HOLDS_FACE_DATA, Model, model_path
from tdcs_gui.recognition.photos import naming
from tdcs_gui.recognition.storage import change_file, load_model, require_replaceable
from tdcs_gui.system.file_guard import locked


def _report_saved(model: Model, arguments: Namespace) -> None:
    if model.caution:
        tell(f"Note: {model.caution}")
    tell(HOLDS_FACE_DATA)
    show(f"Saved {arguments.model}: {model}")


def _show_json(content: object) -> None:
    show(json.dumps(content, indent=2))


def _qualify(asked: float, promised: float) -> None:
    if text := caveat(asked, promised):
        tell(f"Note: {text}")


_REPLACE_ADVICE = "Choose another name, or add --replace to overwrite it."


def train(arguments: Namespace, progress: ProgressLine) -> None:
    path = model_path(arguments.model)
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} is a folder, or lies in one that does not exist.")
    if not arguments.replace:
        require_replaceable(path, _REPLACE_ADVICE)
    model = train_model(experiment_of(arguments, methods=(), split="auto"), callback=progress)
    progress.clear()
    for note in model.training_notes:
        tell(f"Note: {note}")
    with locked(path):
        # Someone may have been enrolled during the training.
        if not arguments.replace:
            require_replaceable(path, _REPLACE_ADVICE)
        model.write(path)
    if not arguments.json:
        _report_saved(model, arguments)
        return
    tell(HOLDS_FACE_DATA)
    _show_json(
        {
            "model": str(path),
            "title": model.title,
            "images": len(model.labels),
            "people": len(model.people),
            "lowest_far": {
                "identify": model.lowest_far(),
                "verify": model.lowest_far(verifying=True),
            },
            "notes": model.training_notes,
        }
    )


def enrol(arguments: Namespace, progress: ProgressLine) -> None:
    def change(model: Model) -> Model:
        faces: list[Face] = []
        for text in arguments.photos:
            with naming(text):
                files = files_of(text, IMAGE_SUFFIXES)
            faces += map(model.look_at, files)
        consent = {"accept_doubts": arguments.accept_doubts, "new_person": arguments.new_person}
        model = model.enrol(arguments.person, faces, **consent)
        if doubts := doubts_of(faces):
            tell(f"Note: {doubts}.")
        return model

    _report_saved(_changed(arguments.model, change), arguments)


def people(arguments: Namespace, progress: ProgressLine) -> None:
    traces = []

    def change(model: Model) -> Model:
        if arguments.rename:
            return model.rename(*arguments.rename, new_person=arguments.new_person)
        if arguments.merge:
            return model.merge(*arguments.merge)
        for person in dict.fromkeys(arguments.remove):
            traces.append(model.trace_of(person))
            model = model.remove(person)
        return model

    changes = arguments.rename or arguments.merge or arguments.remove
    model = _changed(arguments.model, change) if changes else load_model(arguments.model)
    notes = list(filter(None, traces))
    for note in notes:
        tell(f"Note: {note}")
    if arguments.json:
        _show_json({"people": list(map(asdict, model.gallery())), "notes": notes})
    elif changes:
        show(f"Saved {arguments.model}: {model}")
    else:
        show("Trained  Enrolled  Name")
        for person in model.gallery():
            show(f"{person.trained:7}  {person.enrolled:8}  {person.name}")


def _changed(path: Path, change: Callable[[Model], Model]) -> Model:
    try:
        return change_file(path, change)
    except NeedsConsent as error:
        raise InputError(error.worded(f"--{error.keyword.replace('_', '-')}")) from error


def identify(arguments: Namespace, progress: ProgressLine) -> None:
    model, photos, failures = load_model(arguments.model), [], []
    for answer in answers_for(model, arguments.photos, arguments.far, arguments.top, progress):
        progress.clear()
        photos.append(answer.to_json())
        if answer.error:
            tell(f"{answer.path}: {answer.error}.")
        failures.append(answer.error and not answer.faces)
        if not arguments.json and not failures[-1]:
            _show_faces(answer.path, answer.faces)
    if arguments.json:
        _show_json({"photos": photos})
    if all(failures):
        raise InputError("No photo or video could be read.")
    _qualify(arguments.far, model.lowest_far())


def _show_faces(path: str, faces: Sequence[Identification]) -> None:
    if not faces:
        show(f"{path}: cannot tell: {NO_FACE}")
    for found in faces:
        face, where = found.face, path
        if found.seconds:
            where += ", {:.1f}–{:.1f} s".format(*found.seconds)
        if face.box and len(faces) > 1:
            where += ", at {:.0f},{:.0f}".format(*face.box)
        if found.reason:
            show(f"{where}: cannot tell: {found.reason}")
            continue
        remarks = filter(None, (f"at {100 * found.far:.3g}% FAR", face.remarks))
        show(f"{where}: {found.person or 'unknown'} ({'; '.join(remarks)})")
        for match in found.matches:
            show(
                f"  {match.score:.3f} {'< ' if match.accepted else '>='} "
                f"{match.threshold:.3f}  {match.person}"
            )


def verify(arguments: Namespace, progress: ProgressLine) -> None:
    result = load_model(arguments.model).verify(arguments.first, arguments.second, arguments.far)
    _qualify(arguments.far, result.far)
    if arguments.json:
        _show_json(result.to_json())
        return
    for face in result.faces:
        if face.remarks:
            tell(f"Note: {face.name}: {face.remarks}.")
    if result.reason:
        show(f"cannot tell: {result.reason}")
        return
    verdict = "same person" if result.same else "not shown to be the same person"
    show(
        f"{verdict}: score {result.score:.3f}, threshold {result.threshold:.3f} at "
        f"{100 * result.far:.3g}% FAR"
    )
