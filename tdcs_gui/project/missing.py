"""Images that are not where a project expects them."""

from collections.abc import Sequence

from tdcs_gui.core.errors import InputError, NeedsSetting
from tdcs_gui.data.images.decoding import Picture
from tdcs_gui.data.sources.base import Source


class MissingImages(NeedsSetting):
    """The project is sound, but its images are not where it expects them."""

    def __init__(self, locations: Sequence[str]) -> None:
        cause = f"The project's images are not at {' and '.join(locations)}. Were they moved?"
        super().__init__(cause, [{"relink": "NEW_PLACE"}])
        self.locations = locations


class MissingSource(Source):
    """Stands in for images that were not found, so that their edits and runs are kept."""

    def __init__(self, locations: Sequence[str], beside: Sequence[str]) -> None:
        self.locations = tuple(locations)
        #: Where they would be, had they moved with the project.
        self.beside = beside

    def picture(self, path: str) -> Picture:
        raise InputError(MissingImages(self.locations).cause)
