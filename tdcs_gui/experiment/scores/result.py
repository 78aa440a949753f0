"""What one system's score file gave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from typing import Any

from tdcs_gui.core.metrics.evaluation import Evaluation
from tdcs_gui.data.scores.comparisons import Alike, ScoreFile
from tdcs_gui.experiment.method_result import MethodResult, TrialResult, Variant
from tdcs_gui.experiment.method_spec import LONGEST_LABEL
from tdcs_gui.reports.looks import look_of, looks_of

#: Stands for the method, whose look score files share as far as one plot allows.
_METHOD = "scores"
_DASHES: tuple[tuple[float, ...], ...] = (12, 1.5), (3, 1.5), (10, 2, 2, 2), (1.5, 1.5)


@dataclass(frozen=True, kw_only=True)
class FileSummary:
    #: One file, or the genuine and the impostor list.
    paths: list[str]
    #: If so, the evaluation's thresholds and edges are the scores negated.
    is_high_alike: bool
    #: Comparisons whose score is missing.
    failed: int
    #: How many were tested; 0 where the file does not name them.
    people: int
    probes: int
    #: Equal for files whose ranks are of the same probes; empty if there are no ranks.
    probes_digest: str
    #: How it was read, as sentences. The last says which scores mean alike.
    reading: list[str]


@dataclass(frozen=True, kw_only=True, eq=False)
class FileResult(MethodResult):
    """It stands wherever a method's result does, but nothing is known of the method."""

    summary: FileSummary

    # Arrays have no plain equality, and the window only asks whether it is the same result.
    __eq__, __hash__ = object.__eq__, object.__hash__

    @classmethod
    def of(
        cls, name: str, summary: FileSummary, evaluation: Evaluation, notes: list[str]
    ) -> "FileResult":
        color, dashes = look_of(_METHOD)
        variant = Variant(
            method=summary.paths[0], crop_set="", label="", color=color, dashes=dashes
        )
        trial = TrialResult(evaluation=evaluation, fit_seconds=0.0, features=0)
        return cls(
            variant=variant, trials=[trial], model=None, color=False, notes=notes, summary=summary
        ).named(name)

    def named(self, name: str) -> "FileResult":
        label = " ".join(name.split())[:LONGEST_LABEL] or self.label or "Scores"
        return replace(self, variant=replace(self.variant, label=label))

    @property
    def file(self) -> ScoreFile:
        """What gives this result again."""
        path, *impostor = self.summary.paths
        alike: Alike = "high" if self.summary.is_high_alike else "low"
        return ScoreFile(path, "".join(impostor), self.label, alike)

    def includes(self, file: ScoreFile) -> bool:
        """Whether `file` is one of this result's two lists."""
        paths = self.summary.paths
        return len(paths) > 1 and not file.impostor and Path(file.path) in map(Path, paths)

    @property
    def evaluation(self) -> Evaluation:
        return self.trials[0].evaluation

    @property
    def failure_rate(self) -> float:
        """Failures to acquire: the share of the comparisons that have no score."""
        return self.summary.failed / self.attempts

    @property
    def attempts(self) -> int:
        return self.summary.failed + self.evaluation.roc.genuine + self.evaluation.roc.impostors

    @property
    def space(self) -> str:
        return ""

    @property
    def scores_people(self) -> bool:
        return False

    @property
    def used_params(self) -> dict[str, Any]:
        return {"alike": self.file.alike}

    def to_json(self) -> dict[str, Any]:
        roc = self.evaluation.roc
        return {
            **super().to_json(),
            "alike": self.file.alike,
            "comparisons": {"genuine": roc.genuine, "impostor": roc.impostors},
            "failures_to_acquire": failures_json([self]),
            "cmc": self.evaluation.cmc().tolist(),
        }


def failures_json(results: Sequence[FileResult]) -> dict[str, Any]:
    """A file tells which comparisons failed, but not which image was at fault."""
    failed = sum(result.summary.failed for result in results)
    return {
        "images": None,
        "comparisons": failed,
        "rate": failed / sum(r.attempts for r in results),
    }


def told_apart(results: Sequence[FileResult]) -> list[FileResult]:
    """Equal names gain their folder's, as bob's many `scores-dev` need, or else a number."""
    labels, taken, renamed = [result.label for result in results], set(), []
    for result in results:
        namesakes = (other for other in results if other.label == result.label)
        folders = {Path(other.summary.paths[0]).absolute().parent.name for other in namesakes}
        name = label = result.label
        if labels.count(label) > 1 and len(folders) > 1:
            name = label = f"{Path(result.summary.paths[0]).absolute().parent.name}/{label}"
        copy = 1
        while label in taken:
            copy += 1
            label = f"{name[: LONGEST_LABEL - 6]} ({copy})"
        taken.add(label)
        renamed.append(result if label == result.label else result.named(label))
    return renamed


def with_looks(results: Sequence[FileResult], beside: Sequence[str] = ()) -> list[FileResult]:
    """Each in a colour of its own, which the methods with these names have left free."""
    looks = looks_of([*beside, *[_METHOD] * (len(results) + 1)])[len(beside) + 1 :]
    return [
        replace(result, variant=replace(result.variant, color=look.color, dashes=dashes))
        for result, look, dashes in zip(results, looks, cycle(_DASHES), strict=False)
    ]
