"""The picture, the chosen face's colour components, and what each model says of it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLayout, QWidget

from tdcs_gui.core.wording import counted
from tdcs_gui.data.images.crops import NO_FACE
from tdcs_gui.gui.state.viewing import Viewing
from tdcs_gui.gui.theme import ems, is_presenting
from tdcs_gui.gui.widgets.answer_card import AnswerCard, Portrait
from tdcs_gui.gui.widgets.basics import boxed, column, elided, row
from tdcs_gui.gui.widgets.component_tiles import ComponentTiles
from tdcs_gui.gui.widgets.images import to_qimage
from tdcs_gui.gui.widgets.stage import Mark, Stage, Tag
from tdcs_gui.recognition.answers import Identification, Verification, caveat, doubts_of
from tdcs_gui.recognition.model import Model
from tdcs_gui.recognition.steadiness import Verdict

if TYPE_CHECKING:
    from tdcs_gui.recognition.scene import Scene, Seen

_INVITATION = "Start the camera, or drop a photo or a video here.\nTwo photos are verified."
_SHOWN = 12
_TAKING = "Turn your head a little, and change your expression"


class SceneView(QWidget):
    """`actions` go below the answers."""

    #: Another face is chosen, or there is news of it.
    answered = Signal()

    def __init__(self, viewing: Viewing, actions: QLayout) -> None:
        super().__init__()
        self._viewing, self._playback = viewing, viewing.playback
        self.stages = [Stage("Picture"), Stage("Second photo")]
        self.tiles = ComponentTiles()
        self.cards = [AnswerCard(), AnswerCard()]
        self.detail = elided(role="muted")
        self._answers = boxed(column(*((card, 1) for card in self.cards), actions))
        pictures = row(*((stage, 1) for stage in self.stages), self.tiles, self._answers)
        self.setLayout(column((pictures, 1), self.detail))
        #: The chosen face's verdicts, one for each model; None while no face is chosen.
        self.verdicts: tuple[Verdict, ...] | None = None
        for photo, stage in enumerate(self.stages):
            stage.chosen.connect(partial(viewing.choose, photo))
        self._playback.advanced.connect(self._advance)

    def refresh(self) -> None:
        viewing, source = self._viewing, self._playback.source
        models = viewing.judges.models
        # On a projector the picture matters most.
        self._answers.setFixedWidth(ems(18 if is_presenting() else 21))
        self.stages[1].setVisible(len(viewing.scenes) == 2)
        self.tiles.setVisible(len(viewing.scenes) < 2)
        self.cards[1].setVisible(len(models) == 2)
        for card, title in zip(self.cards, [m.title for m in models] or ["No model"], strict=False):
            card.title.setText(title)
        if source is None:
            for stage, still, shown in zip(
                self.stages, viewing.stills, viewing.scenes, strict=False
            ):
                stage.show_badge(still.name)
                self._draw(stage, shown)
        elif isinstance(source, Path):
            self.stages[0].show_badge(source.name)
        else:
            self.stages[0].show_badge("Camera on", on_air=True)
        scene = self._playback.scene or next(iter(viewing.scenes), None)
        if scene is None:
            waiting = "Starting…" if source is not None else "Looking…" if viewing.is_busy else ""
            self.stages[0].show_picture(QImage(), (), waiting or _INVITATION)
            if source is None:
                self.stages[0].show_badge("")
        colors = scene.colors if scene else viewing.judges.colors
        self.tiles.name_learned(colors.captions if colors else ())
        self.tiles.show_planes(scene.planes if scene else ())
        self._answer(scene.chosen if scene else None)

    def _advance(self) -> None:
        scene = self._playback.scene
        assert scene is not None
        self._draw(self.stages[0], scene)
        self.tiles.show_planes(scene.planes)
        if (scene.chosen.verdicts if scene.chosen else None) != self.verdicts:
            self._answer(scene.chosen)

    def _draw(self, stage: Stage, scene: "Scene") -> None:
        take, marks = self._playback.take, []
        for face in scene.faces:
            if self._playback.source is None and face.verdicts[0].steady.reason == NO_FACE:
                continue
            progress = take.progress if take and take.number == face.number else None
            marks.append(
                Mark(face.number, face.box, self._tags(face, scene), face is scene.chosen, progress)
            )
        stage.show_picture(to_qimage(scene.pixels), marks, _TAKING if take else "")

    def _tags(self, face: "Seen", scene: "Scene") -> list[Tag]:
        names = self._viewing.judges.names
        # In a crowd, one face's tags are the key to the others'.
        is_keyed = len(names) > 1 and (len(scene.faces) <= 2 or face is scene.chosen)
        return [
            Tag(verdict.steady.verdict, _tone(verdict.steady), name if is_keyed else "")
            for verdict, name in zip(face.verdicts, names, strict=False)
        ]

    def _answer(self, face: "Seen | None") -> None:
        self.verdicts = face.verdicts if face else None
        for card, model in zip(self.cards, self._viewing.judges.models or [None], strict=False):
            card.gauge.show_scores((), 0, (0, 1))
            if model and not (self._playback.scene or face):
                card.say(counted(len(model.people), "person", "people"), _gallery(model))
            else:
                card.say("…" if face else "No face")
        if self._viewing.verifications:
            remarks = self._verified(self._viewing.verifications)
        else:
            remarks = self._identified(self.verdicts or ())
        self.detail.setText(" ".join(filter(None, (self._viewing.remark, *remarks))))
        self.answered.emit()

    def _identified(self, verdicts: Sequence[Verdict]) -> list[str]:
        judges = self._viewing.judges
        for card, model, verdict in zip(self.cards, judges.models, verdicts, strict=False):
            last = verdict.looks[-1]
            card.say(verdict.steady.verdict, () if last.reason == NO_FACE else _portraits(last))
            if last.reason != NO_FACE:
                scores = [look.score for look in verdict.looks]
                card.gauge.show_scores(scores, last.matches[0].threshold, model.score_range)
        if not verdicts:
            return []
        found = [verdict.steady for verdict in verdicts]
        face = found[0].face
        doubt = face.doubt and f"The crop is doubtful: {face.doubt}."
        turn = "The photo was turned upright." if face.turn else ""
        return [*self._reasons(found), doubt, turn, self._caveat(found)]

    def _verified(self, pairs: Sequence[Verification]) -> list[str]:
        for card, model, pair in zip(self.cards, self._viewing.judges.models, pairs, strict=False):
            verdict = "Cannot tell" if pair.reason else "Same person" if pair.same else "No match"
            card.say(
                verdict, [Portrait(face.crop, face.name, "", pair.same) for face in pair.faces]
            )
            if all(face.reason != NO_FACE for face in pair.faces):
                card.gauge.show_scores([pair.score], pair.threshold, model.score_range)
        doubts = doubts_of(pairs[0].faces)
        return [*self._reasons(pairs), doubts and f"{doubts}.", self._caveat(pairs)]

    def _reasons(self, answers: Sequence[Identification | Verification]) -> list[str]:
        named = zip(self._viewing.judges.names, answers, strict=False)
        return [f"{name} cannot tell: {answer.reason}." for name, answer in named if answer.reason]

    def _caveat(self, answers: Sequence[Identification | Verification]) -> str:
        judged = [answer.far for answer in answers if not answer.reason]
        return caveat(self._viewing.judges.far, max(judged, default=0))


def _gallery(model: Model) -> list[Portrait]:
    """The newest people."""
    rows = {person: row for row, person in enumerate(model.labels)}
    return [Portrait(model.crops[rows[person]], person) for person in model.people[:-_SHOWN:-1]]


def _portraits(found: Identification) -> list[Portrait]:
    nearest = (Portrait(m.crop, m.person, f"{m.score:.3f}", m.accepted) for m in found.matches)
    return [Portrait(found.face.crop, "This face"), *nearest]


def _tone(found: Identification) -> str:
    return "good" if found.person else "doubt" if found.reason else "muted"
