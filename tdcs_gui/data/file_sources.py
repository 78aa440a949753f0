"""Image files in a folder or a ZIP archive, and the limits on both."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Watch
from tdcs_gui.data.decoding import IMAGE_SUFFIXES, EncodedPicture, Picture
from tdcs_gui.data.sources import Skipped, Source

MAX_FILES = 500_000
MAX_DEPTH = 16
MAX_FILE_BYTES = 1 << 30
#: An archive may expand to this many times its own size, or to `ZIP_ALLOWANCE` if that is more.
MAX_ZIP_RATIO = 100
ZIP_ALLOWANCE = 256 << 20


class FileSource(Source):
    """A source of image files."""

    encoded = True

    def paths(self, skipped: list[Skipped], watch: Watch) -> list[str]:
        """Every file outside hidden folders, as a relative path with forward slashes."""
        raise NotImplementedError

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        try:
            with self._open(path) as file:
                yield file
        except (OSError, KeyError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"cannot be read ({cause})") from error

    def picture(self, path: str) -> Picture:
        with self.open(path) as file:
            return EncodedPicture(file.read())

    def _open(self, path: str) -> IO[bytes]:
        raise NotImplementedError


def _check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES >> 20:,} MB")


def _hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "@eaDir", "$RECYCLE.BIN")


class FolderSource(FileSource):
    """Files below `root`. For a manifest, `location` is the manifest and `root` its folder."""

    def __init__(self, root: Path, location: Path | None = None) -> None:
        self.root = root
        self.locations = (str(location or root),)
        self.is_manifest = location is not None

    def paths(self, skipped: list[Skipped], watch: Watch) -> list[str]:
        found: list[str] = []
        visited: dict[str, str] = {}
        pending = [("", os.path.realpath(self.root))]
        while pending:
            prefix, real = pending.pop()
            watch(0, 0, f"Looking for images: {len(found):,} files so far")
            if real in visited:
                if prefix.startswith(visited[real]):
                    raise InputError(f"{self.root / prefix} is a link that loops back on itself.")
                skipped.append(Skipped(prefix, f"the same folder as {visited[real]}"))
                continue
            visited[real] = prefix
            if prefix.count("/") > MAX_DEPTH:
                raise InputError(f"{self.root} nests folders more than {MAX_DEPTH} deep.")
            try:
                entries = sorted(os.scandir(real), key=lambda entry: entry.name, reverse=True)
            except OSError as error:
                if not prefix:
                    raise InputError(f"{self.root} cannot be read: {error.strerror}.") from error
                skipped.append(Skipped(prefix, f"cannot be read ({error.strerror})"))
                continue
            for entry in entries:
                if _hidden(entry.name):
                    continue
                linked = entry.is_symlink()
                if os.path.isdir(entry) if linked else entry.is_dir():  # noqa: PTH112
                    target = os.path.realpath(entry) if linked else entry.path
                    pending.append((f"{prefix}{entry.name}/", target))
                else:
                    found.append(prefix + entry.name)
            if len(found) + len(pending) + len(visited) > MAX_FILES:
                raise InputError(f"{self.root} holds more than {MAX_FILES:,} files and folders.")
        return found

    def owns(self, target: Path) -> bool:
        inside = target.resolve().is_relative_to(self.root.resolve())
        # A new image in a scanned folder would become a sample; beside a manifest it would not.
        matters = target.exists() or not self.is_manifest
        return super().owns(target) or (
            inside and matters and target.suffix.lower() in IMAGE_SUFFIXES
        )

    def _open(self, path: str) -> IO[bytes]:
        file = self.root / path
        _check_file_size(file.stat().st_size)
        # Opening a pipe or a device could block for ever.
        if not file.is_file():
            raise InputError("not a regular file")
        return file.open("rb", buffering=0)


def open_archive(path: Path) -> zipfile.ZipFile:
    """Open a ZIP file, refusing one that expands too far or outside its own folder."""
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is damaged or cut short: {error}.") from error
    members = archive.infolist()
    sizes = [member.file_size for member in members]
    limit = max(ZIP_ALLOWANCE, MAX_ZIP_RATIO * path.stat().st_size)
    names = (PureWindowsPath(member.filename) for member in members)
    problem = None
    if len(members) > MAX_FILES:
        problem = f"holds more than {MAX_FILES:,} files"
    elif sum(sizes) > limit:
        problem = (
            f"expands to {sum(sizes) >> 20:,} MB, past the limit of {ZIP_ALLOWANCE >> 20} MB "
            f"or {MAX_ZIP_RATIO} times its own size"
        )
    elif outside := next((name for name in names if name.anchor or ".." in name.parts), None):
        problem = f"has an entry outside its own folder ({outside.as_posix()})"
    if problem:
        archive.close()
        raise InputError(f"{path} {problem}.")
    return archive


class ZipSource(FileSource):
    """Files in an archive, which is read in place and never unpacked."""

    def __init__(self, path: Path) -> None:
        self.locations = (str(path),)
        self._archive = open_archive(path)
        self._members = {
            member.filename.replace("\\", "/").removeprefix("./"): member
            for member in self._archive.infolist()
            if not member.is_dir()
        }

    def paths(self, skipped: list[Skipped], watch: Watch) -> list[str]:
        return [path for path in self._members if not any(map(_hidden, PurePosixPath(path).parts))]

    def _open(self, path: str) -> IO[bytes]:
        _check_file_size(self._members[path].file_size)
        return self._archive.open(self._members[path])
