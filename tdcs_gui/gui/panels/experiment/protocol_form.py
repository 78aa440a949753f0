"""Which images train and which are tested, how they are prepared, and how they are compared."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from tdcs_gui.core.wording import counted
from tdcs_gui.data.dataset import MAX_SIDE
from tdcs_gui.data.images.preprocessing import PREPROCESSING
from tdcs_gui.data.protocols.base import Protocol
from tdcs_gui.data.protocols.registry import MAX_REPEATS, PROTOCOLS
from tdcs_gui.gui.state.session import Session
from tdcs_gui.gui.widgets.basics import (
    STRETCH,
    boxed,
    column,
    combo,
    form,
    label,
    row,
    set_silently,
    spin,
    tooltip,
)

_MOST_COUNT = 9999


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
        self._form = form(
            ("Split", row(self.kind, self.count, (self.argument, 9), STRETCH)),
            ("Repeats", self._random),
        )
        self.setLayout(column(self._form, self.sides, self.problem))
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
        self.argument.setVisible(bool(protocol.form) and not takes_count)
        for field in (self.count, self.argument):
            field.setToolTip(tooltip(protocol.help))
        self._form.setRowVisible(self._random, protocol.is_random)
        is_malformed = (
            bool(protocol.form and overview) and protocol.parse(argument.replace(" ", "")) is None
        )
        problem = protocol.help if is_malformed else session.overview_problem
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.sides.setText(self._sides(several=settings.repeats > 1 or protocol.tests_everyone))
        self.sides.setVisible(not problem)

    def _sides(self, *, several: bool) -> str:
        if (overview := self._session.overview) is None:
            return "Reading the images…"
        sides = list(overview.sides.values())
        train, test = counted(sides.count("train"), "image"), sides.count("test")
        counts = f"{train} to learn from and {test:,} to test"
        return " ".join([f"{counts}{', in the first split' * several}.", *overview.notes])

    def _kind_chosen(self) -> None:
        overview = self._session.overview
        people = len(overview.summary.people) if overview else 4
        images_each = overview.summary.images / people if overview else 2
        self._set_split(PROTOCOLS[self.kind.currentData()].usual_argument(people, images_each))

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
