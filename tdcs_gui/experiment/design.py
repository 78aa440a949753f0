"""An experiment's text, parsed once into typed parts.

Two experiments on the same samples give the same result if, and only if, their designs are equal.
"""

from dataclasses import dataclass, fields
from functools import lru_cache

from tdcs_gui.core.metrics.distances import Metric
from tdcs_gui.data.faces.degradations import Condition, parse_condition
from tdcs_gui.data.protocols.registry import Sampling
from tdcs_gui.experiment.inputs import Input
from tdcs_gui.experiment.method_spec import MethodSpec
from tdcs_gui.experiment.networks import NetworkChoice, needs_network
from tdcs_gui.experiment.spec import Experiment, Selection


@dataclass(frozen=True, kw_only=True)
class Scoring:
    methods: tuple[MethodSpec, ...]
    metric: Metric
    select: Selection


@dataclass(frozen=True, kw_only=True)
class Design:
    #: Those that the experiment offers to every method.
    inputs: tuple[Input, ...]
    sampling: Sampling
    scoring: Scoring
    #: What is done to the test images.
    condition: Condition
    by: str
    #: None unless a method needs one.
    network: NetworkChoice | None

    @staticmethod
    @lru_cache(maxsize=64)
    def of(spec: Experiment) -> "Design":
        """Raises `InputError` for text that cannot be parsed."""
        methods = tuple(map(MethodSpec.parse, spec.methods))
        return Design(
            inputs=Input.offered_by(spec),
            sampling=Sampling.parse(spec.split, spec.repeats, spec.seed),
            scoring=Scoring(methods=methods, metric=spec.metric, select=spec.select),
            condition=parse_condition(spec.degrade),
            by=spec.by,
            network=NetworkChoice.of(spec) if needs_network(spec) else None,
        )

    def differences(self, other: "Design") -> list[str]:
        """The names of the settings in which the two differ."""
        own, others = self._settings(), other._settings()
        names = [name for name in own if own[name] != others[name]]
        # Where only one has a network, the methods differ.
        if self.network and other.network:
            networks = vars(self.network).items(), vars(other.network).values()
            names += [name for (name, a), b in zip(*networks, strict=True) if a != b]
        return names

    def _settings(self) -> dict[str, object]:
        inputs = {
            field.name: {getattr(part, field.name) for part in self.inputs}
            for field in fields(Input)
        }
        tests = {"test faces": self.condition, "groups": self.by}
        return inputs | vars(self.sampling) | vars(self.scoring) | tests
