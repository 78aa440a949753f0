"""The scores of a finished run's first split, made again from its images."""

from tdcs_gui.core.errors import InputError
from tdcs_gui.core.metrics.scores import Scores
from tdcs_gui.data.dataset import Dataset
from tdcs_gui.experiment.method_result import MethodResult
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.scorers import CheckCancel, Scorer, SubspaceScorer, Training, scorer_of


def first_scorer(
    run: RunResult, result: MethodResult, dataset: Dataset, check_cancel: CheckCancel
) -> Scorer:
    """The stored model or, for a method that left none, the same setting fitted again."""
    if dataset.embeddings is None and MethodSpec.parse(result.variant.method).needs_network:
        raise InputError(
            f"This view of {result.label} needs the network {run.spec.network}, which is missing "
            "or has changed since the run. Put it back, or train again."
        )
    if result.model is not None:
        return SubspaceScorer(result.model, run.spec.metric)
    method = MethodSpec.parse(result.variant.method).with_choice(result.trials[0].chosen)
    scorer = scorer_of(method.first_estimator(), run.spec.metric)
    scorer.fit(Training.of(scorer, dataset, run.first_split), lambda _: check_cancel())
    return scorer


def first_scores(
    run: RunResult, result: MethodResult, dataset: Dataset, check_cancel: CheckCancel
) -> Scores:
    protocol = run.design.sampling.split
    if protocol and protocol.is_pooled:
        raise InputError(
            f"{protocol.title} has a model per image. Use another split to see the mistakes of one."
        )
    scorer = first_scorer(run, result, dataset, check_cancel)
    return scorer.scores(dataset, run.first_split, check_cancel)
