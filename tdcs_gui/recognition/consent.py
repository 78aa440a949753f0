"""Changes to a gallery that are made only once the user has agreed."""

import unicodedata
from collections.abc import Iterable
from typing import Literal

from tdcs_gui.core.errors import InputError

MAX_NAME = 200


class NeedsConsent(InputError):  # noqa: N818
    """The message names Python's keyword. Other interfaces ask their own way."""

    def __init__(
        self, cause: str, keyword: Literal["accept_doubts", "new_person"], known: str = ""
    ) -> None:
        #: `known` is the name in the gallery that a new one resembles.
        self.cause, self.keyword, self.known = cause, keyword, known
        super().__init__(self.worded(f"{keyword}=True"))

    def worded(self, setting: str) -> str:
        if self.known:
            return f"{self.cause} Use that name for the same person, or add {setting} for another."
        return f"{self.cause} Choose a clearer photo, or add {setting} to enrol it anyway."


def checked_name(name: str, people: Iterable[str], *, new_person: bool = False) -> str:
    """The name as it is stored. One that is nearly somebody's needs `new_person`."""
    name, people = name.strip(), list(people)
    if name in people:
        return name
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"A name must be one line of 1 to {MAX_NAME} characters.")
    if not new_person and (known := resembled(name, people)):
        raise NeedsConsent(f"“{name}” is much like “{known}”, who is here.", "new_person", known)
    return name


def resembled(name: str, people: Iterable[str]) -> str:
    """The first name that differs from `name` only in case, accents or spacing; or empty."""
    return next((person for person in people if _plain(person) == _plain(name)), "")


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(c for c in letters if not (unicodedata.combining(c) or c.isspace() or c in "_-"))
