"""The text of a score file, plain or packed, a piece at a time."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback
from tdcs_gui.core.wording import some_of
from tdcs_gui.data.readers.text_tables import TextFile
from tdcs_gui.data.sources.files import is_hidden

#: Characters that are quick enough to cut into cells for the window not to notice.
_PIECE = 1 << 17
#: A list may be one long row.
_LONGEST_LINE = 1 << 26
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (
    OSError, EOFError, RuntimeError, UnicodeError, lzma.LZMAError, tarfile.TarError,
    zipfile.BadZipFile, zlib.error,
)  # fmt: skip


def require_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")


def pieces_of(path: Path, callback: Callback) -> Iterator[str]:
    """Whole lines, each of which ends in a line feed."""
    with _opened(path) as (_, content):
        start = content.read(_PIECE)
        # Cut at a line's end, so that no character is cut in two. UTF-16 has zeros.
        start += b"" if b"\0" in start else content.readline(_PIECE)
    encoding = TextFile.of(path.name, start).encoding.replace("utf_8", "utf_8_sig")
    size = path.stat().st_size
    with (
        _opened(path) as (raw, content),
        io.TextIOWrapper(content, encoding, "surrogateescape") as text,
    ):
        while piece := text.read(_PIECE):
            rest = text.readline(_LONGEST_LINE)
            if len(rest) == _LONGEST_LINE:
                raise InputError(f"{path.name} has a line of over {_LONGEST_LINE:,} characters.")
            callback(raw.tell(), size if size > _PIECE else 0, f"Reading {path.name}")
            yield (piece + rest).removesuffix("\n") + "\n"


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file itself, whose position shows the progress, and what it holds."""
    require_file(path)
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(path.open("rb"))
            yield raw, _unpacked(path.name, raw, stack)
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path.name} cannot be read ({cause}).") from error


def _unpacked(name: str, raw: IO[bytes], stack: ExitStack) -> IO[bytes]:
    start = raw.read(8)
    raw.seek(0)
    if start.startswith(b"PK\x03\x04"):
        archive = stack.enter_context(zipfile.ZipFile(raw))
        files = [member for member in archive.namelist() if _is_visible(member)]
        if len(files) != 1:
            raise InputError(f"{name} must hold one file, not {some_of(files, 3) or 'none'}.")
        return stack.enter_context(archive.open(files[0]))
    is_tar = tarfile.is_tarfile(raw)
    raw.seek(0)
    if is_tar:
        tar = stack.enter_context(tarfile.open(fileobj=raw))  # noqa: SIM115 - the stack closes it
        # As in bob, the first file holds the scores.
        member = next((one for one in tar if one.isfile() and _is_visible(one.name)), None)
        if member is None or (content := tar.extractfile(member)) is None:
            raise InputError(f"{name} holds no file.")
        return content
    unpack = next((how for magic, how in _UNPACKERS.items() if start.startswith(magic)), None)
    return stack.enter_context(unpack(raw)) if unpack else raw


def _is_visible(member: str) -> bool:
    return not member.endswith("/") and not is_hidden(member.rpartition("/")[2])
