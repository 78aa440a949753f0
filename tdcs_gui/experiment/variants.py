"""The method and crop set pairs that an experiment compares, and how each is drawn."""

from collections.abc import Callable
from dataclasses import replace

from tdcs_gui.data.collection import DEFAULT_CROP_SET
from tdcs_gui.data.protocols.plan import Plan
from tdcs_gui.experiment.design import Design
from tdcs_gui.experiment.loading import ExperimentData
from tdcs_gui.experiment.method_result import Variant
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.reports.looks import looks_of


def default_methods(*, color: bool, features: bool = False) -> tuple[str, ...]:
    if features:
        return "raw", "pca", "lda"
    return ("tdcs", "cid", "lda", "2dlda") if color else ("lda", "2dlda")


def resolved(spec: Experiment, data: ExperimentData) -> tuple[Experiment, Plan]:
    """The experiment with the methods, the split and the files that it left open, and its plan."""
    plan = data.plan(Design.of(spec).sampling)
    methods = spec.methods or default_methods(
        color=data.first.is_color, features=data.first.is_features
    )
    return replace(spec, methods=methods, split=str(plan.protocol), **data.downloads), plan


def variants_of(
    spec: Experiment, data: ExperimentData, label_of: Callable[[MethodSpec], str]
) -> list[tuple[Variant, MethodSpec]]:
    """One variant for each method and each input that it takes, in the order of the methods."""
    design = Design.of(spec)
    wanted = [
        (text, method, name)
        for text, method in zip(spec.methods, design.scoring.methods, strict=True)
        for name in dict.fromkeys(data.names[own.for_method(method)] for own in design.inputs)
    ]
    looks, names = looks_of([method.name for _, method, _ in wanted]), {name for *_, name in wanted}
    variants = []
    for (text, method, name), (color, dashes) in zip(wanted, looks, strict=True):
        is_uncropped = name == DEFAULT_CROP_SET and not data.crop_sets[name].crops
        variant = Variant(
            method=text,
            crop_set=name,
            label="",
            color=color,
            dashes=dashes,
            is_uncropped=is_uncropped,
        )
        variants.append((variant.labelled(label_of(method), names), method))
    return variants


def suited(spec: Experiment, *, color: bool) -> Experiment:
    """Without the methods that need colour, on gray images, as long as any other is left."""
    if color:
        return spec
    usable = [text for text in spec.methods if not MethodSpec.parse(text).needs_color]
    return replace(spec, methods=usable or spec.methods)
