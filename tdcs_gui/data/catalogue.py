"""Public datasets and networks: downloaded on request, or accepted by hand."""

import hashlib
import shutil
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import sleep
from typing import Literal

import msgspec

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.system.atomic import atomic_write
from tdcs_gui.system.resources import resource
from tdcs_gui.system.user_folders import data_folder

MAX_DOWNLOAD_BYTES = 1 << 30
_TIMEOUT_SECONDS = 10
_PAUSES_BEFORE_RETRIES, _PAUSE_SECONDS = (2, 8), 0.1


@dataclass(frozen=True)
class CatalogueEntry:
    title: str
    about: str
    terms: str
    url: str
    sha256: str
    kind: Literal["dataset", "boxes", "detector", "network"]

    @property
    def path(self) -> Path:
        """Where the file is once it has been fetched."""
        return data_folder() / "downloads" / self.url.rpartition("/")[2]


def catalogue() -> dict[str, CatalogueEntry]:
    entries = tomllib.loads(resource("catalogue.toml").read_text("utf-8"))
    return msgspec.convert(entries, dict[str, CatalogueEntry])


def downloaded(kind: Literal["detector", "network"]) -> Path | None:
    """The file of this kind that has been fetched, if any."""
    paths = (entry.path for entry in catalogue().values() if entry.kind == kind)
    return next((path for path in paths if path.is_file()), None)


class _Meter:
    """The progress bar interface that pooch drives."""

    def __init__(self, title: str, callback: Callback) -> None:
        self.total = self._done = 0
        self._title, self._callback = title, callback

    def update(self, count: int) -> None:
        self._done += count
        if self._done > MAX_DOWNLOAD_BYTES:
            raise InputError(f"The download passed the limit of {MAX_DOWNLOAD_BYTES >> 20:,} MB.")
        self._callback(
            min(self._done, self.total) >> 10, self.total >> 10, f"Downloading {self._title} (kB)"
        )

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        """There is nothing to release."""


def download(entry: CatalogueEntry, callback: Callback = no_callback) -> Path:
    """Fetch the file unless a correct copy is already here. A wrong or partial one is not kept."""
    import pooch  # noqa: PLC0415 - slow to import

    pooch.get_logger().setLevel("WARNING")

    def fetch() -> None:
        meter = _Meter(entry.title, callback)
        downloader = pooch.HTTPDownloader(meter, chunk_size=1 << 16, timeout=_TIMEOUT_SECONDS)
        pooch.retrieve(
            entry.url, entry.sha256, entry.path.name, entry.path.parent, downloader=downloader
        )

    try:
        _with_retries(fetch, lambda: callback(0, 0, f"Trying again to download {entry.title}"))
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if "SHA256" in str(error) else type(error).__name__
        raise InputError(
            f"{entry.title} could not be downloaded ({cause}). Get it another way from "
            f"{entry.url}, then add that file to the catalogue."
        ) from error
    return entry.path


def _with_retries(fetch: Callable[[], None], waiting: Callable[[], object]) -> None:
    """pooch's own retries cannot be cancelled, and would repeat a download that is too large."""
    for pauses in _PAUSES_BEFORE_RETRIES:
        with suppress(OSError):
            return fetch()
        for _ in range(pauses):
            waiting()
            sleep(_PAUSE_SECONDS)
    return fetch()


def accept_file(entry: CatalogueEntry, file: Path) -> Path:
    """Take a copy of a file that the user fetched by hand, if it is the expected one."""
    if not file.is_file():
        raise InputError(f"{file} does not exist.")
    with file.open("rb") as source:
        if hashlib.file_digest(source, "sha256").hexdigest() != entry.sha256:
            raise InputError(f"{file.name} is not {entry.title}: its checksum differs.")
        source.seek(0)
        entry.path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(entry.path) as target:
            shutil.copyfileobj(source, target)
    return entry.path
