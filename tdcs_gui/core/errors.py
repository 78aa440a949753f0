"""The two exceptions that every interface handles without a traceback."""


class InputError(ValueError):
    """The user's data or settings cannot be used. The message names the cause."""


class Cancelled(Exception):  # noqa: N818 - an outcome, not an error
    """Raised by a progress callback to stop the work that called it."""
