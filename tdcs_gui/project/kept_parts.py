"""The finished parts of studies, held in the cache so that an interrupted study resumes."""

from contextlib import suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from tdcs_gui.data.images.cache import MAX_CACHE_BYTES, Cache, cache_file
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.studies.runner import Part
from tdcs_gui.experiment.sweep_result import SweepResult
from tdcs_gui.project.format import RECORDS
from tdcs_gui.storage.formats import PROJECT
from tdcs_gui.storage.schemas.project import StudyPart

_PREFIX = b"study "
#: A larger part would push the crops and the other parts out.
_MOST_BYTES = MAX_CACHE_BYTES // 4


class KeptParts:
    """Each is stored as in a project. One that is lost or damaged is simply made again."""

    def get(self, key: bytes, kind: type[Part]) -> Part | None:
        with Cache() as cache:
            content = cache.get(_PREFIX + key)
        with suppress(ValueError, BadZipFile), ZipFile(BytesIO(content or b"")) as archive:
            part = RECORDS.restore(PROJECT.decode(archive, cache_file(), StudyPart).outcome)
            return part if isinstance(part, kind) else None
        return None

    def put(self, key: bytes, part: RunResult | SweepResult) -> None:
        PROJECT.encode(StudyPart(RECORDS.store(part)), content := BytesIO())
        if content.tell() <= _MOST_BYTES:
            # Leaving the block commits it, so that it outlasts a kill.
            with Cache() as cache:
                cache.put(_PREFIX + key, content.getvalue())
