"""Versioned files of JSON and NumPy arrays in one ZIP. Nothing in them is ever unpickled."""

import json
import math
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec
import numpy as np
import xxhash

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.linalg.tensor import Array
from tdcs_gui.core.memory import require_memory
from tdcs_gui.data.sources.archives import open_archive
from tdcs_gui.storage.schemas.base import Record, Values
from tdcs_gui.system.atomic import atomic_write
from tdcs_gui.system.foreground import give_way, giving_way

T = TypeVar("T")

_DOCUMENT = "document.json"


@dataclass(frozen=True)
class Format:
    name: str
    #: From version 1 to 2, from 2 to 3, and so on. Each takes the content as JSON holds it.
    migrations: Sequence[Callable[[dict[str, Any]], dict[str, Any]]]

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def write(self, path: Path, content: Record) -> None:
        """Save atomically."""
        with atomic_write(path) as file:
            self.encode(content, file)

    def encode(self, content: Record, file: BinaryIO) -> None:
        """Arrays are named by their content, so equal ones are stored once."""
        arrays: dict[str, Array] = {}

        def encode(value: Any) -> Any:
            # Called for every record, so that a large file never holds the interpreter lock long.
            give_way()
            if isinstance(value, Record):
                tag = value.__struct_config__.tag
                return ({"type": tag} if tag else {}) | msgspec.structs.asdict(value)
            if isinstance(value, np.ndarray):
                name = f"arrays/{_digest(value)}.npy"
                arrays[name] = value
                return {"array": name}
            if isinstance(value, np.generic):
                return value.item()
            raise TypeError(f"The schema has no place for a {type(value).__name__}.")

        document = {"format": self.name, "version": self.version, "content": content}
        text = json.dumps(document, default=encode)
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(_DOCUMENT, text, zipfile.ZIP_DEFLATED, 1)
            for name, array in giving_way(arrays.items()):
                with archive.open(name, "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, array, allow_pickle=False)

    def read(self, path: Path, schema: type[T]) -> T:
        """Read the fields of `schema` from a file of any version, checking their types."""
        if not path.is_file():
            raise InputError(f"{path} does not exist.")
        with open_archive(path) as archive:
            return self.decode(archive, path, schema)

    def decode(self, archive: zipfile.ZipFile, path: Path, schema: type[T]) -> T:
        """`path` names the archive in messages."""
        with self.reporting_damage(path):
            expanded = sum(member.file_size for member in archive.infolist())
            require_memory(2 * expanded, f"Opening {path.name}", "Close other programs first.")
            document = json.loads(archive.read(_DOCUMENT), object_hook=_giving_way)
            if document["format"] != self.name:
                raise InputError(f"{path} is not a {self.name} file.")
            if (version := document["version"]) > self.version:
                raise InputError(
                    f"{path} has format version {version}, and this release reads up "
                    f"to {self.version}. Open it with a newer TDCS Studio."
                )
            if version < 1:
                raise ValueError(f"there is no version {version}")
            content = document["content"]
            for migrate in self.migrations[version - 1 :]:
                content = migrate(content)
            return msgspec.convert(content, schema, dec_hook=_Decoder(archive))

    @contextmanager
    def reporting_damage(self, path: Path) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except Exception as error:  # ZIP, JSON and NumPy raise many types on damaged data.
            raise InputError(f"{path} is damaged, or is no {self.name} file: {error}") from error


def _digest(array: Array) -> str:
    # The memory order is kept, because sums in another order round differently.
    order = np.isfortran(array)
    digest = xxhash.xxh3_128(repr((array.dtype.descr, array.shape, order)).encode())
    digest.update(array.ravel("F" if order else "C").view(np.uint8).data)
    return digest.hexdigest()


def _giving_way(record: T) -> T:
    give_way()
    return record


class _Decoder:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._arrays: dict[str, Array] = {}

    def __call__(self, wanted: type, stored: Any) -> Any:
        if wanted is Values:
            return Values({name: self._value(value) for name, value in stored.items()})
        return self._array(stored["array"])

    def _value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return self._array(value["array"])
        return [self._value(item) for item in value] if isinstance(value, list) else value

    def _array(self, name: str) -> Array:
        if name not in self._arrays:
            give_way()
            content = self._archive.read(name)
            stream = BytesIO(content)
            np.lib.format.read_magic(stream)
            shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
            if math.prod(shape) * dtype.itemsize > len(content):
                raise ValueError(f"{name} is shorter than its header says")
            self._arrays[name] = np.load(BytesIO(content), allow_pickle=False)
        return self._arrays[name]
