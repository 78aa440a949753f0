"""Lists that lie among the images of a folder, and may hold its people or its split."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback
from tdcs_gui.core.wording import some_of
from tdcs_gui.data.collection import Side
from tdcs_gui.data.readers.file_finder import FileFinder, has_image_suffix
from tdcs_gui.data.readers.file_tables import TableHead, find_table
from tdcs_gui.data.readers.layouts import NoPerson
from tdcs_gui.data.readers.lists import Listed, locate, read_list
from tdcs_gui.data.readers.people import grouping
from tdcs_gui.data.readers.sides import choose_split, sides_of
from tdcs_gui.data.readers.text_tables import LIST_SUFFIXES, TextFile
from tdcs_gui.data.readers.vocabulary import (
    names_a_split,
    partition_within,
    person_hint,
    words_of,
)
from tdcs_gui.data.reading import IGNORE, Answers, Notebook
from tdcs_gui.data.sources.files import FileSource

#: A folder with more holds a text file for each image, such as a caption.
_MOST_LISTS = 12


@dataclass(frozen=True)
class _List:
    path: str
    head: TableHead
    finder: FileFinder

    @property
    def stem(self) -> str:
        return posixpath.splitext(posixpath.basename(self.path))[0]

    @property
    def may_tell_people(self) -> bool:
        names = self.head.names
        is_bare = self.head.header is None and len(names) > 1 and not names_a_split(self.stem)
        return is_bare or any(map(person_hint, [*names, *words_of(self.stem)]))


def _lists_pairs(head: TableHead) -> bool:
    """Two files in a row are a pair to compare, not a face."""
    rows = head.file.head(head.separator)
    twos = sum(sum(map(has_image_suffix, row.cells)) > 1 for row in rows)
    return len(head.file_columns) > 1 or 2 * twos > len(rows)


class FolderLists:
    def __init__(
        self,
        source: FileSource,
        images: Sequence[str],
        others: Sequence[str],
        notebook: Notebook,
        callback: Callback,
    ) -> None:
        self._source, self._notebook, self._callback = source, notebook, callback
        self._lists: dict[str, _List] = {}
        texts = [path for path in others if path.lower().endswith(LIST_SUFFIXES)]
        for path in sorted(texts, key=lambda path: path.count("/"))[:_MOST_LISTS]:
            finder = FileFinder(source, posixpath.dirname(path), callback, images)
            with suppress(InputError):
                head = find_table(TextFile.read(source, path), finder)
                if head and not _lists_pairs(head):
                    notebook.offer(path, ["a list of images"], ("person", "split"))
                    if notebook.given(path) != IGNORE:
                        self._lists[path] = _List(path, head, finder)

    @property
    def chosen_for_people(self) -> list[str]:
        return self._notebook.named("person", self._lists)

    def people(self) -> Listed | None:
        """The samples that the lists give, for a folder whose paths tell no person."""
        notebook = self._notebook
        paths = self.chosen_for_people or [
            p for p, own in self._lists.items() if own.may_tell_people
        ]
        paths = paths or [path for path, own in self._lists.items() if own.head.names[1:]]
        one_per_side = self._one_per_side(paths)
        if len(paths) > 1 and not one_per_side:
            cause = f"More than one list could tell the people: {some_of(paths)}."
            raise notebook.which(cause, paths, "person")
        listed = Listed([], [], {})
        for path in one_per_side or paths:
            # A test set is often published without its labels.
            with suppress(NoPerson):
                draft = notebook.draft()
                draft.decide(f"The people come from {path}.")
                part = self._read(path, draft)
                notebook.adopt(draft)
                notebook.assign(path, "person")
                listed.samples.extend(part.samples)
                listed.skipped.extend(part.skipped)
                listed.crops.update(part.crops)
        return self.with_sides(listed) if listed.samples else None

    def confirm(self, by_paths: Listed) -> None:
        """Ask, if a list groups most of the images otherwise than their paths do."""
        person_of = {sample.path: sample.person for sample in by_paths.samples}
        for path, own in self._lists.items():
            said: dict[str, str] = {}
            if own.may_tell_people:
                with suppress(InputError):
                    samples = self._read(path, Notebook()).samples
                    said = {s.path: s.person for s in samples if s.path in person_of}
            differ = grouping(said.values()) != grouping(map(person_of.get, said))
            if differ and 2 * len(said) > len(person_of):
                raise self._notebook.question(
                    f"{path} groups the images into other people than their paths do.",
                    [Answers.of_roles({path: role}) for role in ("person", IGNORE)],
                )

    def with_sides(self, listed: Listed) -> Listed:
        """Samples that have no sides yet take them from the lists."""
        if any(sample.side for sample in listed.samples):
            return listed
        side_of = self._sides_by_list() or self._sides_by_column()
        if {"train", "test"} <= {side_of.get(sample.path) for sample in listed.samples}:
            samples = [s.changed(side=side_of.get(s.path, "")) for s in listed.samples]
            return replace(listed, samples=samples)
        return listed

    def _one_per_side(self, paths: Sequence[str]) -> list[str]:
        """Lists like `train.txt` and `test.txt`, if there is just one for each side."""
        named = [path for path in paths if partition_within(self._lists[path].stem)]
        parts = {partition_within(self._lists[path].stem) for path in named}
        return named if len(parts) == len(named) > 1 and "train" in parts else []

    def _sides_by_list(self) -> dict[str, Side]:
        files = {path: self._files(path) for path in self._one_per_side(list(self._lists))}
        if not files:
            return {}
        marks = [
            str(partition_within(self._lists[p].stem)) for p, own in files.items() for _ in own
        ]
        self._notebook.offer("list", marks, ("split",))
        if self._notebook.given("list") == IGNORE:
            return {}
        for path in self._notebook.free(files):
            self._notebook.assign(path, "split")
        self._notebook.assign("list", "split")
        sides = sides_of("list", marks, f"lists {some_of(files)}", self._notebook)
        return dict(zip((file for own in files.values() for file in own), sides, strict=True))

    def _sides_by_column(self) -> dict[str, Side]:
        found: dict[str, tuple[dict[str, Side], Notebook]] = {}
        for path in self._notebook.named("split", self._lists) or self._notebook.free(self._lists):
            draft, table = self._notebook.draft(), self._lists[path].head.table()
            columns = {
                f"{path}:{name}" if table.has_header else f"{path}:{self._lists[path].stem}": cells
                for name, cells in table.columns.items()
                if name not in table.file_columns
            }
            for name, cells in columns.items():
                draft.offer(name, cells, ("split",))
            if sides := choose_split(columns, "column", draft):
                draft.assign(path, "split")
                found[path] = dict(zip(self._files(path), sides, strict=True)), draft
        if len(found) > 1:
            cause = f"More than one list divides the images: {some_of(found)}."
            raise self._notebook.which(cause, found, "split")
        for side_of, draft in found.values():
            self._notebook.adopt(draft)
            return side_of
        return {}

    def _files(self, path: str) -> list[str]:
        own = self._lists[path]
        table = own.head.table()
        return locate(
            table.columns[table.file_columns[0]], table, own.finder, Notebook(), self._callback
        )

    def _read(self, path: str, notebook: Notebook) -> Listed:
        own = self._lists[path]
        return read_list(self._source, path, own.head, own.finder, notebook, self._callback)
