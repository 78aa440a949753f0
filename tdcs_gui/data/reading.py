"""How files became samples: what the user settled, what evidence decided, and what is unread.

A reader finds *fields* (columns, variables or parts of paths) and gives each a *role*. The user's
word on a role always wins. Where neither that nor evidence settles one, it raises `Unsettled`.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

from tdcs_gui.core.errors import InputError, NeedsSetting
from tdcs_gui.core.wording import some_of
from tdcs_gui.data.images.crops import Size

PixelOrder = Literal["auto", "rows", "columns", "usual"]

IGNORE = "ignore"
#: Each role, with its name in the window.
ROLES = {
    IGNORE: "Not used",
    "person": "Person",
    "split": "Train or test",
    "train": "Training",
    "test": "Test",
    "same-people": "Equal names are one person",
    "other-people": "The two have other people",
    "path": "Image file",
    "images": "Images",
    "train-images": "Training images",
    "test-images": "Test images",
    "features": "Features",
    "train-features": "Training features",
    "test-features": "Test features",
    "left": "Box: left",
    "top": "Box: top",
    "right": "Box: right",
    "bottom": "Box: bottom",
    "width": "Box: width",
    "height": "Box: height",
    "centre-x": "Box: centre x",
    "centre-y": "Box: centre y",
    "left-eye-x": "Left eye: x",
    "left-eye-y": "Left eye: y",
    "right-eye-x": "Right eye: x",
    "right-eye-y": "Right eye: y",
}
_EXAMPLES, _SEARCHED_FOR_EXAMPLES = 4, 2000


@dataclass(frozen=True)
class Answers:
    """What the user settled. Each field is the `Experiment` field of the same name."""

    person_rule: str = "auto"
    #: Such as "subject=person".
    roles: tuple[str, ...] = ()
    image_shape: Size | None = None
    pixel_order: PixelOrder = "auto"

    @classmethod
    def of_roles(cls, roles: Mapping[str, str]) -> "Answers":
        return cls(roles=tuple(f"{name}={role}" for name, role in roles.items()))

    def stated(self) -> dict[str, Any]:
        return {
            name: value for name, value in vars(self).items() if value not in ("auto", (), None)
        }

    def joined(self, later: "Answers") -> "Answers":
        return replace(replace(self, **later.stated()), roles=(*self.roles, *later.roles))


@dataclass(frozen=True)
class Field:
    """A column, a variable, a part of the paths, or one value of a split."""

    name: str
    examples: str
    #: The roles that it could take.
    choices: tuple[str, ...]
    role: str = IGNORE


@dataclass(frozen=True)
class Reading:
    """How a dataset was read.

    Attributes
    ----------
    decisions : tuple of str
        Each choice with its evidence, as a sentence.
    unread : tuple of str
        The columns, variables, rows and files that were passed over.
    """

    decisions: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    fields: tuple[Field, ...] = ()
    #: The other `Answers` that apply to this kind of source.
    settings: tuple[str, ...] = ()

    @property
    def lines(self) -> list[str]:
        unread = [f"Not read: {'; '.join(self.unread)}."] if self.unread else []
        return [*self.decisions, *unread]


class Unsettled(NeedsSetting):
    """The files allow more than one reading, and the user must choose."""

    def __init__(self, cause: str, suggestions: Sequence[Answers], so_far: Reading) -> None:
        super().__init__(cause, [suggestion.stated() for suggestion in suggestions])
        self.suggestions, self.so_far = suggestions, so_far
        #: What was being read, and with which answers.
        self.locations: Sequence[str] = ()
        self.answers = Answers()


@dataclass
class Notebook:
    """Gives a reader the user's answers, and collects its `Reading`."""

    answers: Answers = field(default_factory=Answers)
    #: Put before each note, to tell two sources apart.
    heading: str = ""
    _decisions: list[str] = field(default_factory=list)
    _unread: list[str] = field(default_factory=list)
    _fields: dict[str, Field] = field(default_factory=dict)
    _settings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._given: dict[str, str] = {}
        for text in self.answers.roles:
            name, _, role = (part.strip() for part in text.rpartition("="))
            if not name or role.lower() not in ROLES:
                raise InputError(
                    f"Write the role “{text}” as FIELD=ROLE, with one of: {', '.join(ROLES)}."
                )
            self._given[name.casefold()] = role.lower()

    @property
    def reading(self) -> Reading:
        fields = tuple(self._fields.values())
        return Reading(tuple(self._decisions), tuple(self._unread), fields, tuple(self._settings))

    @property
    def tells_people(self) -> bool:
        """Whether the user has said where the people are."""
        return self.answers.person_rule != "auto" or "person" in self._given.values()

    def draft(self) -> "Notebook":
        """A copy for an attempt that may fail, to `adopt` if it does not."""
        return deepcopy(self)

    def adopt(self, draft: "Notebook") -> None:
        vars(self).update(vars(draft))

    def offer(self, name: str, values: Iterable[object], choices: Sequence[str]) -> None:
        """Make a field known, so that the user can give it one of these roles."""
        distinct = list(dict.fromkeys(map(str, islice(values, _SEARCHED_FOR_EXAMPLES))))
        examples = ", ".join(distinct[:_EXAMPLES]) + (", …" if distinct[_EXAMPLES:] else "")
        role = self.given(name) or IGNORE
        if role not in (IGNORE, *choices):
            raise InputError(f"“{name}” cannot be {role}. It can be: {', '.join(choices)}.")
        self._fields[name] = Field(name, examples, (IGNORE, *choices), role)

    def allow(self, *settings: str) -> None:
        self._settings += [name for name in settings if name not in self._settings]

    def given(self, name: str) -> str:
        """The role that the user gave a field; empty if none."""
        return self._given.get(name.casefold(), "")

    def named(self, role: str, among: Iterable[str]) -> list[str]:
        """The fields to which the user gave this role."""
        return [name for name in among if self.given(name) == role]

    def free(self, among: Iterable[str]) -> list[str]:
        """The fields that neither the user nor evidence has yet given a role."""
        return [n for n in among if not self.given(n) and self._fields[n].role == IGNORE]

    def unused(self, among: Iterable[str]) -> list[str]:
        return [name for name in among if self._fields[name].role == IGNORE]

    def assign(self, name: str, role: str) -> None:
        self._fields[name] = replace(self._fields[name], role=role)

    def decide(self, sentence: str) -> None:
        self._decisions.append(self.heading + sentence)

    def leave(self, singular: str, names: Sequence[object], why: str = "") -> None:
        """Record that these columns, rows or files were not read."""
        if names:
            noun = singular if len(names) == 1 else f"{singular}s"
            self._unread.append(f"{self.heading}{noun} {some_of(names)}{why and f' ({why})'}")

    def question(self, cause: str, suggestions: Iterable[Answers]) -> Unsettled:
        return Unsettled(self.heading + cause, list(islice(suggestions, 4)), self.reading)

    def which(self, cause: str, names: Iterable[str], role: str) -> Unsettled:
        """The question of which of these fields has the role."""
        return self.question(cause, (Answers.of_roles({name: role}) for name in names))

    def check_answers(self) -> None:
        """A role for a field that does not exist is a slip, which must not pass unseen."""
        known = {name.casefold() for name in self._fields}
        if unknown := [name for name in self._given if name not in known]:
            fields = some_of(self._fields, 20) or "none"
            raise InputError(
                f"There is no field “{unknown[0]}” to give a role. There are: {fields}."
            )
