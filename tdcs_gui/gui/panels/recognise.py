"""Train or open a model, then name the faces in a photo, a video or a camera."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QMenu, QStackedWidget

from tdcs_gui.core.methods.registry import all_methods
from tdcs_gui.data.images.crops import NO_FACE
from tdcs_gui.data.images.decoding import IMAGE_SUFFIXES, VIDEO_SUFFIXES
from tdcs_gui.experiment.labels import planned_label
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.spec import MODEL_SUFFIX
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.files import Files
from tdcs_gui.gui.panel import Panel
from tdcs_gui.gui.recognising.gallery_edits import GalleryEdits
from tdcs_gui.gui.recognising.people_dialog import PeopleDialog
from tdcs_gui.gui.recognising.recorder import Recorder
from tdcs_gui.gui.recognising.scene_view import SceneView
from tdcs_gui.gui.state.viewing import Wanted
from tdcs_gui.gui.state.workspace import Workspace
from tdcs_gui.gui.theme import is_presenting
from tdcs_gui.gui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    column,
    combo,
    elided,
    menu_button,
    row,
    set_choices,
    tooltip,
)
from tdcs_gui.gui.widgets.damage_sliders import DamageSliders
from tdcs_gui.gui.widgets.notice import Notice, Placeholder
from tdcs_gui.recognition.familiarity import UNLIKE
from tdcs_gui.recognition.model import USUAL_FAR
from tdcs_gui.recognition.training import DEFAULT_METHOD

_RATES = (0.001, 0.01, 0.02, 0.05, 0.1, 0.2)
#: The demo's look-alikes differ by a hue that the default design is made to overlook.
_FOR_THE_DEMO = "tdcs-local:design=plain"
_CAMERAS = 4
_MEDIA = " ".join(f"*{suffix}" for suffix in sorted(IMAGE_SUFFIXES | VIDEO_SUFFIXES))
_INVITATION = (
    "A model names the people in a photo, a video or a camera, or says that they are unknown. "
    "Train one on the open dataset, open a saved one, or record people of your own. It is for "
    "research and teaching, not for access control or surveillance."
)
_OTHER_CAMERA = (
    "cannot judge this camera, whose pictures are unlike its training images. Record a few "
    "people with it, and train on them."
)
_FRAMINGS = {
    "whole": "used whole, or cropped if the face is much smaller than in training",
    "box": "cropped to the face",
    "aligned": "aligned by the eyes",
}


class RecognisePanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._state, self._files = workspace.recognition, Files(self, workspace)
        self._viewing = self._state.viewing
        self._playback = self._viewing.playback
        self._edits = GalleryEdits(self, workspace, workspace.jobs.refused.emit)
        models = self._model_row()
        offers = (
            ("Train a model", self._train_button.click),
            ("Open a model…", self._files.choose_file),
            ("Record with the camera…", self._record),
        )
        self._empty = Placeholder(_INVITATION, *offers, icon="face-recognition")
        self.caution = Notice("warning")
        self.other_camera = Notice("warning", ("Record a dataset…", self._record))
        self.recorder = Recorder(workspace, self._train_on)
        self._enrol = button("Enrol…", self._enrol_chosen, "Add the chosen face to the gallery.")
        self._verify = button(
            "Verify…", self._verify_chosen, "Compare the chosen face with a photo."
        )
        self.view = SceneView(self._viewing, row(self._enrol, self._verify))
        notices = self.caution, self.other_camera, self.recorder
        using = column(self._source_row(), *notices, (self.view, 1), self._settings_row())
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(boxed(using))
        self.setLayout(column(models, (self._pages, 1)))
        self.view.answered.connect(self._answered)
        for signal in (self._state.changed, self._playback.changed):
            signal.connect(partial(self.other_camera.say, ""))
            signal.connect(self.invalidate)
        self._viewing.changed.connect(self.invalidate)
        self.recorder.done.clicked.connect(self.invalidate)

    def _model_row(self) -> QHBoxLayout:
        self.method = combo(
            "Method", tip="The rows of the Experiment page come first, with their options."
        )
        self.hold_out = QCheckBox("Leave out the test images")
        self.hold_out.setToolTip(tooltip("You can then try the model on them."))
        self._train_button = button(
            "Train a model", partial(self._files.models.settle_unsaved, self._train)
        )
        self._making = boxed(row("Method", self.method, self.hold_out, self._train_button))
        self.trained_on = elided(role="muted")
        self.seconds = QMenu(self)
        self.seconds.aboutToShow.connect(self._list_seconds)
        self._second = menu_button("Second model", self.seconds)
        self._second.setToolTip(tooltip("It answers beside the first, and is never saved."))
        self._people = button("People…", self._show_people, "List, rename, merge and remove.")
        self._save = button("Save model…", self._files.models.save)
        opening = button("Open a model…", self._files.choose_file)
        return row(
            self._making, (self.trained_on, 1), self._second, self._people, opening, self._save
        )

    def _source_row(self) -> QHBoxLayout:
        self._camera = button("Start the camera", self._toggle_camera, role="primary")
        self.camera_number = combo("Camera", ((f"Camera {n + 1}", n) for n in range(_CAMERAS)))
        self._open = button("Open a photo or video…", self._open_media)
        self._test_image = button("Try a test image", self._state.try_test_image)
        self._pause = button("Pause", self._playback.toggle_pause)
        self._stop = button("Stop", self._playback.stop)
        more = QMenu(self)
        more.addAction("Verify two photos…", self._verify_two)
        more.addAction("Enrol a person from photos…", self._edits.enrol_files)
        more.addAction("Record a dataset…", self._record)
        self._more = menu_button("More", more)
        sources = self._camera, self.camera_number, self._open, self._test_image, self._more
        return row(*sources, STRETCH, self._pause, self._stop)

    def _settings_row(self) -> QHBoxLayout:
        self.sliders = DamageSliders()
        self.sliders.changed.connect(self._configure)
        rates = ((f"{100 * rate:g}%", rate) for rate in _RATES)
        self.far = combo("False accept rate", rates, "How often a stranger may be accepted.")
        self.far.setCurrentIndex(_RATES.index(USUAL_FAR))
        self.far.activated.connect(self._configure)
        return row((self.sliders, 1), "  False accept rate", self.far)

    def refresh(self) -> None:
        is_drawn = self.session.is_open and self.session.collection.source.synthetic
        texts = dict.fromkeys(
            [
                *[_FOR_THE_DEMO] * is_drawn,
                DEFAULT_METHOD,
                *self.session.settings.methods,
                *all_methods(),
            ]
        )
        specs = map(MethodSpec.parse, texts)
        color = bool(self.session.overview and self.session.overview.summary.color)
        set_choices(self.method, ((planned_label(spec, color=color), str(spec)) for spec in specs))
        model, source = self._state.model, self._playback.source
        is_recording = not self.recorder.isHidden()
        self._making.setVisible(self.session.is_open and not (model and is_presenting()))
        self._empty.buttons[0].setVisible(self.session.is_open)
        self._pages.setCurrentIndex(bool(model) or is_recording or source is not None)
        for of_model in (self._save, self._people, self._second):
            of_model.setVisible(model is not None)
        for needs_model in (self._open, self._more):
            needs_model.setEnabled(model is not None)
        has_images = self.session.is_open and not self.session.collection.source.features
        self._test_image.setVisible(has_images and model is not None)
        self._camera.setText("Stop the camera" if isinstance(source, int) else "Start the camera")
        self.camera_number.setEnabled(not isinstance(source, int))
        self._pause.setText("Play" if self._playback.is_paused else "Pause")
        for of_video in (self._pause, self._stop):
            of_video.setVisible(isinstance(source, Path))
        self._enrol.setText("Cancel" if self._playback.take else "Enrol…")
        self.caution.say(model.caution if model else "")
        self.trained_on.setText("".join(model.training_notes[-1:]) if model else "")
        if model:
            about = f"{model}. New photos are {_FRAMINGS[model.framing.kind]}."
            self.trained_on.setToolTip(tooltip("\n".join([about, *model.training_notes])))
        self.view.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        # Nobody must be filmed by a page that they cannot see.
        self._playback.stop()

    def _answered(self) -> None:
        verdicts, is_taking = self.view.verdicts, self._playback.take is not None
        is_playing = self._playback.source is not None
        has_face = bool(verdicts and (is_playing or verdicts[0].steady.reason != NO_FACE))
        self._enrol.setEnabled(has_face or is_taking)
        self._verify.setEnabled(has_face and not is_taking)
        self.recorder.record.setEnabled(is_playing and verdicts is not None and not is_taking)
        is_plain = is_playing and not self.sliders.condition and self.recorder.isHidden()
        for name, verdict in zip(self._viewing.judges.names, verdicts or (), strict=False):
            if is_plain and verdict.is_settled and verdict.steady.reason == UNLIKE:
                self.other_camera.say(f"{name} {_OTHER_CAMERA}")

    def _configure(self) -> None:
        self._viewing.configure(far=self.far.currentData(), condition=self.sliders.condition)

    def _train(self) -> None:
        self._state.train(self.method.currentData(), hold_out_test=self.hold_out.isChecked())

    def _train_on(self, folder: Path) -> None:
        train = partial(self._state.train_on_recording, folder, self.method.currentData())
        self._files.models.settle_unsaved(train)

    def _list_seconds(self) -> None:
        self.seconds.clear()
        self.seconds.addAction("Open a second model…", self._open_second)
        if self._state.second:
            self.seconds.addAction("No second model", self._state.drop_second)
        if self.session.is_open:
            self.seconds.addSeparator()
            for at in range(self.method.count()):
                train = partial(self._state.train_second, self.method.itemData(at))
                self.seconds.addAction(
                    f"Train {self.method.itemText(at)}".replace("&", "&&"), train
                )

    def _open_second(self) -> None:
        if path := prompts.ask_file(self, "Open a second model", f"Models (*{MODEL_SUFFIX})"):
            self._state.load_second(path)

    def _show_people(self) -> None:
        dialog = PeopleDialog(self, self.workspace)
        dialog.exec()
        # An edit that is still under way reports to the dialog.
        self._state.when_edited(dialog.deleteLater)

    def _toggle_camera(self) -> None:
        if isinstance(self._playback.source, int):
            self._playback.stop()
        else:
            self._state.play(self.camera_number.currentData())

    def _record(self) -> None:
        if self.recorder.begin():
            self.other_camera.say("")
            self.invalidate()
            if self._playback.source is None:
                self._toggle_camera()

    def _open_media(self) -> None:
        kinds = f"Photos and videos ({_MEDIA} {_MEDIA.upper()});;All files (*)"
        if path := prompts.ask_file(self, "Choose a photo or a video", kinds):
            self._state.look_at([path])

    def _verify_two(self) -> None:
        first = prompts.ask_file(self, "Choose the first photo")
        if first and (second := prompts.ask_file(self, "Choose the second photo")):
            self._state.look_at([first, second])

    def _verify_chosen(self) -> None:
        first = self._viewing.chosen_photo()
        if first and (second := prompts.ask_file(self, "Choose a photo to compare this face with")):
            self._viewing.show([first, Wanted.file(second)])

    def _enrol_chosen(self) -> None:
        if self._playback.take:
            self._playback.cancel_take()
        else:
            self._edits.enrol_chosen()
