"""Which images train and which are tested, how they are prepared, and how they are compared."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from tdcs_gui.core.wording import counted
from tdcs_gui.data.dataset import MAX_SIDE
from tdcs_gui.data.groups import NO_ATTRIBUTES, attribute_values
from tdcs_gui.data.images.preprocessing import PREPROCESSING
from tdcs_gui.data.protocols.base import Protocol
from tdcs_gui.data.protocols.given_pairs import GivenPairs
from tdcs_gui.data.protocols.hold_out import Groups
from tdcs_gui.data.protocols.registry import MAX_REPEATS, PROTOCOLS
from tdcs_gui.gui.dialogs import prompts
from tdcs_gui.gui.dialogs.field_titles import field_title
from tdcs_gui.gui.panels.experiment.degrade_form import DegradeForm
from tdcs_gui.gui.panels.experiment.groups_picker import GroupsPicker
from tdcs_gui.gui.state.session import Session
from tdcs_gui.gui.widgets.basics import (
    STRETCH,
    boxed,
    button,
    column,
    combo,
    elided,
    form,
    label,
    row,
    set_choices,
    set_silently,
    spin,
    tooltip,
)

_MOST_COUNT = 9999
_PAIR_FILES = "Lists of pairs (*.txt *.csv *.tsv);;All files (*)"


class ProtocolForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        kinds = ((protocol.title, name) for name, protocol in PROTOCOLS.items())
        self.kind = combo("Split", kinds, "How images are divided into training and test.")
        self.count = spin("Number for the split", 1, _MOST_COUNT)
        self.argument = QLineEdit()
        self.argument.setAccessibleName("Shots for the split")
        tip = "How often the split is drawn. All methods share the same splits."
        self.repeats = spin("Repeats", 1, MAX_REPEATS, tip)
        self.seed = spin("Seed", 0, 999_999, "The same seed gives the same splits.")
        self._random = boxed(row(self.repeats, "Seed", self.seed, STRETCH))
        self.sides, self.problem = label(role="caption", wrap=True), label(role="bad", wrap=True)
        self.file = elided(role="muted")
        self._file = boxed(row(button("Choose…", self._choose_file), (self.file, 1)))
        self.groups, self.degrade = GroupsPicker(), DegradeForm(session)
        self.by = combo("Rates by", tip="Gives each value of an attribute rates of its own.")
        self._by = boxed(row(self.by, STRETCH))
        self._samples: object = None
        self._form = form(
            ("Split", row(self.kind, self.count, (self.argument, 9), STRETCH)),
            ("Pairs", self._file),
            ("Groups", self.groups),
            ("Repeats", self._random),
        )
        self._tests = form(("Test faces", self.degrade), ("Rates by", self._by))
        self.setLayout(column(self._form, self.sides, self.problem, self._tests))
        self.groups.picked.connect(self._set_split)
        self.by.activated.connect(lambda: session.configure(by=self.by.currentData()))
        self.repeats.valueChanged.connect(lambda value: session.configure(repeats=value))
        self.seed.valueChanged.connect(lambda value: session.configure(seed=value))
        self.kind.activated.connect(self._kind_chosen)
        self.count.valueChanged.connect(lambda value: self._set_split(str(value)))
        self.argument.textEdited.connect(self._set_split)

    def refresh(self) -> None:
        session = self._session
        settings, overview = session.settings, session.overview
        automatic = overview.protocol if overview else "first:"
        split = automatic if settings.split == "auto" else settings.split
        kind, _, argument = split.partition(":")
        protocol = PROTOCOLS.get(kind, Protocol)
        self.kind.setCurrentIndex(self.kind.findData(kind))
        takes_count = len(protocol.form) == 1
        set_silently(self.repeats, settings.repeats)
        set_silently(self.seed, settings.seed)
        if takes_count and argument.isdecimal():
            set_silently(self.count, min(int(argument), _MOST_COUNT))
        elif argument != self.argument.text():
            self.argument.setText(argument)
        self.count.setVisible(takes_count)
        is_typed = bool(protocol.form) and not takes_count and protocol not in (GivenPairs, Groups)
        self.argument.setVisible(is_typed)
        self._show_attributes()
        self._form.setRowVisible(self._file, protocol is GivenPairs)
        self.file.setText(Path(argument).name)
        has_attributes = self.groups.attribute.count() > 0
        self._form.setRowVisible(self.groups, protocol is Groups and has_attributes)
        if protocol is Groups:
            self.groups.show_choice(argument)
        self._tests.setRowVisible(
            self.degrade, not session.collection.source.features or bool(settings.degrade)
        )
        self.degrade.refresh()
        for field in (self.count, self.argument):
            field.setToolTip(tooltip(protocol.help))
        self._form.setRowVisible(self._random, protocol.is_random)
        is_malformed = bool(protocol.form and overview) and protocol.parse(argument) is None
        problem = protocol.help if is_malformed else session.overview_problem
        problem = NO_ATTRIBUTES if protocol is Groups and not has_attributes else problem
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.sides.setText(self._sides(several=settings.repeats > 1 or protocol.tests_everyone))
        self.sides.setVisible(not problem)

    def _show_attributes(self) -> None:
        samples, by = self._session.collection.samples, self._session.settings.by
        if self._samples is not samples:
            self._samples = samples
            self.groups.offer(attribute_values(samples))
        # One that these images lack stays on show, so that it can be turned off.
        names = dict.fromkeys(filter(None, [*self.groups.values, by]))
        set_choices(self.by, [("Nothing", ""), *((field_title(n), n) for n in names)], by)
        self._tests.setRowVisible(self._by, bool(names))

    def _choose_file(self) -> None:
        if path := prompts.ask_file(self, "Choose the list of pairs", _PAIR_FILES):
            self._set_split(str(path))

    def _sides(self, *, several: bool) -> str:
        if (overview := self._session.overview) is None:
            return "Reading the images…"
        sides = list(overview.sides.values())
        train, test = counted(sides.count("train"), "image"), sides.count("test")
        counts = f"{train} to learn from and {test:,} to test"
        return " ".join([f"{counts}{', in the first split' * several}.", *overview.notes])

    def _kind_chosen(self) -> None:
        overview, protocol = self._session.overview, PROTOCOLS[self.kind.currentData()]
        people = len(overview.summary.people) if overview else 4
        images_each = overview.summary.images / people if overview else 2
        usual = protocol.usual_argument(people, images_each)
        self._set_split(self.groups.usual_choice() if protocol is Groups else usual)

    def _set_split(self, argument: str) -> None:
        protocol = PROTOCOLS[self.kind.currentData()]
        self._session.configure(
            split=f"{protocol.name}:{argument}" if protocol.form else protocol.name,
            repeats=self.repeats.value() if protocol.is_random else 1,
        )


class InputForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        tip = "Every crop is resized to this many rows and columns before training."
        self.rows, self.columns = spin("Rows", 2, MAX_SIDE, tip), spin("Columns", 2, MAX_SIDE, tip)
        steps = ((text, name) for name, (_, text) in PREPROCESSING.items())
        self.preprocess = combo("Lighting", steps, "Evens out lighting, one image at a time.")
        self.distance = combo(
            "Distance",
            [("Euclidean", "euclidean"), ("Cosine", "cosine")],
            "How features are compared.",
        )
        self.select = combo(
            "Search",
            [("Validate on training", "validation"), ("Best on test (optimistic)", "test")],
            "How the best is chosen where an option lists several values, or dimensions are "
            "“search”. The papers choose on the test images, which flatters the result.",
        )
        self.all_crop_sets = QCheckBox("Compare all crop sets")
        self._form = form(
            ("Size", row(self.rows, "×", self.columns, "pixels", STRETCH)),
            ("Lighting", self.preprocess),
            ("Distance", self.distance),
            ("Search", self.select),
            ("Crops", self.all_crop_sets),
        )
        self.setLayout(self._form)
        for box in (self.rows, self.columns):
            box.valueChanged.connect(
                lambda: session.configure(size=(self.rows.value(), self.columns.value()))
            )
        self._choices = {
            "preprocess": self.preprocess,
            "metric": self.distance,
            "select": self.select,
        }
        for choice in self._choices.values():
            choice.activated.connect(self._chosen)
        self.all_crop_sets.clicked.connect(session.set_comparing_crop_sets)

    def refresh(self) -> None:
        session = self._session
        for box, value in zip((self.rows, self.columns), session.settings.size, strict=True):
            set_silently(box, value)
        for name, choice in self._choices.items():
            choice.setCurrentIndex(choice.findData(getattr(session.settings, name)))
        self.all_crop_sets.setChecked(session.compare_crop_sets)
        self._form.setRowVisible(self.all_crop_sets, len(session.collection.crop_sets) > 1)
        for size_or_lighting in (0, 1):
            self._form.setRowVisible(size_or_lighting, not session.collection.source.features)

    def _chosen(self) -> None:
        self._session.configure(**{name: box.currentData() for name, box in self._choices.items()})
