"""How the parts of a project become the records of its file, and come back."""

from collections.abc import Sequence
from contextlib import suppress

from tdcs_gui.data.collection import Collection, Fingerprint, Origin, Sample
from tdcs_gui.data.images.crops import Crop, CropSet, EyeTemplate
from tdcs_gui.data.reading import Answers, Field, Reading
from tdcs_gui.data.sources.base import Skipped
from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.experiment.results import RunResult, baseline_index
from tdcs_gui.experiment.studies.result import DatabaseResult, Gap, StudyResult
from tdcs_gui.project.outcome_records import OUTCOME_RECORDS
from tdcs_gui.storage.conversion import Conversion
from tdcs_gui.storage.fitted import Unstorable, restore_method, store_method
from tdcs_gui.storage.schemas import base, database, outcomes, project
from tdcs_gui.storage.schemas.database import pages
from tdcs_gui.system.foreground import giving_way


def store_samples(samples: Sequence[Sample]) -> list[database.SamplePage]:
    def columns(page: list[Sample]) -> database.SamplePage:
        sets: dict[tuple[tuple[str, str], ...], int] = {}
        return database.SamplePage(
            paths=[s.path for s in page],
            people=[s.person for s in page],
            sides=[s.side for s in page],
            pins=[s.pin for s in page],
            excluded=[s.excluded for s in page],
            copies=[s.copy for s in page],
            attributes=[sets.setdefault(s.attributes, len(sets)) for s in page],
            attribute_sets=list(sets),
        )

    return list(map(columns, pages(samples)))


def restore_samples(stored: Sequence[database.SamplePage]) -> tuple[Sample, ...]:
    return tuple(
        Sample(
            path=path,
            person=person,
            side=side,
            pin=pin,
            excluded=excluded,
            copy=copy,
            attributes=p.attribute_sets[attributes],
        )
        for p in giving_way(stored)
        for path, person, side, pin, excluded, copy, attributes in zip(
            p.paths, p.people, p.sides, p.pins, p.excluded, p.copies, p.attributes, strict=True
        )
    )


def store_revision(collection: Collection, origin: int) -> database.Revision:
    samples = store_samples(collection.samples)
    return RECORDS.store_as(
        database.Revision, collection, name=collection.revision, origin=origin, samples=samples
    )


def _store_origin(origin: Origin) -> database.Origin:
    # The copy is taken at once, since other threads add fingerprints as they read pictures.
    fingerprints = [
        {path: None if f is None else (f.digest, f.width, f.height) for path, f in page}
        for page in pages(dict(origin.fingerprints).items())
    ]
    return RECORDS.store_as(
        database.Origin, origin, samples=store_samples(origin.samples), fingerprints=fingerprints
    )


def _restore_origin(stored: database.Origin) -> Origin:
    """One of version 1 has no samples."""
    fingerprints = {
        path: f and Fingerprint(digest=f[0], width=f[1], height=f[2])
        for page in giving_way(stored.fingerprints)
        for path, f in page.items()
    }
    samples = restore_samples(stored.samples or ())
    return RECORDS.restore_as(Origin, stored, samples=samples, fingerprints=fingerprints)


def _store_crop_set(crop_set: CropSet) -> database.CropSet:
    crops = [
        {key: (crop.box, crop.eyes, crop.origin, crop.doubt) for key, crop in page}
        for page in pages(crop_set.crops.items())
    ]
    return RECORDS.store_as(database.CropSet, crop_set, crops=crops)


def _restore_crop_set(stored: database.CropSet) -> CropSet:
    crops = {
        key: Crop(box=box, eyes=eyes, origin=origin, doubt=doubt)
        for page in giving_way(stored.crops)
        for key, (box, eyes, origin, doubt) in page.items()
    }
    return RECORDS.restore_as(CropSet, stored, crops=crops)


def _store_result(result: MethodResult) -> outcomes.MethodResult:
    """The results are kept even where the fitted model cannot be."""
    model = None
    if result.model is not None:
        with suppress(Unstorable):
            model = store_method(result.model)
    return RECORDS.store_as(outcomes.MethodResult, result, model=model)


def _restore_comparison(stored: outcomes.Comparison) -> RunResult:
    run = RECORDS.restore_as(RunResult, stored)
    baseline_index(run.spec.baseline, [result.variant for result in run.results])
    return run


RECORDS: Conversion = Conversion(
    {
        base.EyeTemplate: EyeTemplate,
        database.Answers: Answers,
        database.Field: Field,
        database.Reading: Reading,
        database.Skipped: Skipped,
        project.Gap: Gap,
        project.DatabaseResult: DatabaseResult,
        project.Study: StudyResult,
        **OUTCOME_RECORDS,
    },
    storing={Origin: _store_origin, CropSet: _store_crop_set, MethodResult: _store_result},
    restoring={
        database.Origin: _restore_origin,
        database.CropSet: _restore_crop_set,
        outcomes.Comparison: _restore_comparison,
        base.FittedMethod: restore_method,
    },
)
