"""From the path that a user gives to a collection of samples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.progress import Callback, no_callback
from tdcs_gui.data.collection import (
    ALIGNED_CROP_SET,
    DEFAULT_CROP_SET,
    Collection,
    Origin,
    Sample,
    Side,
    in_natural_order,
)
from tdcs_gui.data.demo import EDITIONS
from tdcs_gui.data.images.crops import Crop, CropSet
from tdcs_gui.data.readers.array_files import (
    in_unit_range,
    read_matrix_file,
    read_npy_files,
    read_pixel_file,
)
from tdcs_gui.data.readers.file_finder import FileFinder
from tdcs_gui.data.readers.file_sets import read_file_set, read_list_file, take_inventory
from tdcs_gui.data.readers.file_tables import find_table
from tdcs_gui.data.readers.lists import Listed
from tdcs_gui.data.readers.matrices import LabelledImages
from tdcs_gui.data.readers.people import one_spelling
from tdcs_gui.data.readers.shared_names import with_namesakes_settled
from tdcs_gui.data.readers.text_tables import LIST_SUFFIXES, TextFile
from tdcs_gui.data.reading import Answers, Notebook, Unsettled
from tdcs_gui.data.sources.archives import ARCHIVE_SUFFIXES, TarSource, ZipSource
from tdcs_gui.data.sources.base import ArraySource, PairSource, Skipped, Source
from tdcs_gui.data.sources.files import FileSource, FolderSource

_SIDES: tuple[Side, Side] = ("train", "test")
_NO_ANSWERS = Answers()


def open_collection(
    locations: Sequence[str], answers: Answers = _NO_ANSWERS, callback: Callback = no_callback
) -> Collection:
    """List the samples at one location, or at a training and a test one."""
    notebook = Notebook(answers)
    read = []
    for location in locations:
        notebook.heading = f"{Path(location).name}: " if len(locations) > 1 else ""
        try:
            read.append(_read(location, notebook, callback))
        except Unsettled as question:
            question.locations, question.answers = locations, answers
            raise
    notebook.heading = ""
    scaled = iter(in_unit_range([r for r in read if isinstance(r, LabelledImages)], notebook))
    parts = [
        (ArraySource(_absolute(at), next(scaled), r.paths), _rows(r))
        if isinstance(r, LabelledImages)
        else r
        for at, r in zip(locations, read, strict=True)
    ]
    source, listed = parts[0] if len(parts) == 1 else _paired(parts, notebook)
    notebook.check_answers()
    if not listed.samples:
        raise InputError(f"No image in {source.name} has a person.")
    samples, crop_sets = in_natural_order(listed.samples), _crop_sets(listed.crops)
    origin = Origin(samples, crop_sets, answers, notebook.reading)
    return Collection(source, samples, tuple(listed.skipped), crop_sets, origin=origin)


def open_files(locations: Sequence[str], callback: Callback = no_callback) -> Source:
    """The image files at these locations, without a word on whom they show."""
    sources = [_file_source(_absolute(location), callback) for location in locations]
    return sources[0] if len(sources) == 1 else PairSource(*sources)


def _absolute(location: str) -> Path:
    return Path(location).expanduser().absolute()


def _read(
    location: str, notebook: Notebook, callback: Callback
) -> tuple[Source, Listed] | LabelledImages:
    if location in EDITIONS:
        demo = EDITIONS[location]()
        notebook.decide(demo.purpose)
        return demo, Listed(demo.samples(), [], {})
    path = _absolute(location)
    if path.is_file() and path.suffix.lower() in (".mat", ".npz"):
        return read_matrix_file(path, notebook)
    if path.is_file() and path.suffix.lower() == ".npy":
        return read_npy_files(path, notebook)
    source = _file_source(path, callback)
    if source.is_manifest:
        text, finder = TextFile.read(source, path.name), FileFinder(source, "", callback)
        if head := find_table(text, finder):
            return source, read_list_file(source, head, finder, notebook, callback)
        return read_pixel_file(text, path, notebook, callback)
    files = take_inventory(source, callback)
    if not files.images and path.is_dir() and any(path.glob("*.npy")):
        return read_npy_files(path, notebook)
    return source, read_file_set(source, files, notebook, callback)


def _file_source(path: Path, callback: Callback) -> FileSource:
    name = path.name.lower()
    if path.is_dir():
        return FolderSource(path)
    if not path.is_file():
        raise InputError(f"{path} does not exist.")
    if name.endswith(LIST_SUFFIXES):
        return FolderSource(path.parent, location=path)
    if name.endswith(ARCHIVE_SUFFIXES):
        return ZipSource(path) if name.endswith(".zip") else TarSource(path, callback)
    raise InputError(
        f"{path} is not a dataset. Give a folder of faces, a .zip or .tar archive, a .csv or .txt "
        "list, or a .mat, .npz or .npy file."
    )


def _rows(labelled: LabelledImages) -> Listed:
    rows = zip(labelled.paths, labelled.people, labelled.sides, labelled.attributes, strict=True)
    samples = [
        Sample(path, person, side, attributes=attributes) for path, person, side, attributes in rows
    ]
    unlabelled = [Skipped(s.path, "it has no label") for s in samples if not s.person]
    return Listed([sample for sample in samples if sample.person], unlabelled, {})


def _crop_sets(crops: dict[str, Crop]) -> dict[str, CropSet]:
    sets = {DEFAULT_CROP_SET: CropSet(crops)}
    if any(crop.eyes for crop in crops.values()):
        sets[ALIGNED_CROP_SET] = CropSet(crops, aligned=True)
    return sets


def _paired(parts: Sequence[tuple[Source, Listed]], notebook: Notebook) -> tuple[Source, Listed]:
    samples, skipped = [], []
    crops: dict[str, Crop] = {}
    for side, (_, part) in zip(_SIDES, parts, strict=True):
        samples += [s.changed(path=f"{side}/{s.path}", side=side) for s in part.samples]
        skipped += [replace(s, path=f"{side}/{s.path}") for s in part.skipped]
        crops |= {f"{side}/{key}": crop for key, crop in part.crops.items()}
    distinct = ([sample.person for sample in part.samples] for _, part in parts)
    people = one_spelling([sample.person for sample in samples], notebook, distinct)
    samples = [sample.changed(person=p) for sample, p in zip(samples, people, strict=True)]
    source = PairSource(parts[0][0], parts[1][0])
    notebook.decide(
        f"Your split is {parts[0][0].name} for training and {parts[1][0].name} for test."
    )
    return source, Listed(with_namesakes_settled(source, samples, notebook), skipped, crops)
