"""Choices that outlast a project."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import QSettings

from tdcs_gui.core.errors import InputError
from tdcs_gui.data.catalogue import downloaded
from tdcs_gui.experiment.networks import (
    NetworkChoice,
    detector_setting,
    needs_network,
    network_file,
)
from tdcs_gui.experiment.spec import Experiment


def detector_model() -> Path | None:
    """The YuNet file in use; None for the built-in cascades. Unless chosen, a downloaded one."""
    if (path := QSettings().value("detector")) is None:
        return downloaded("detector")
    return Path(str(path)) if path else None


def set_detector_model(path: Path | None) -> None:
    QSettings().setValue("detector", str(path or ""))


def remember_network(spec: Experiment) -> None:
    stated = {"dataset": "", **spec.network_settings}
    QSettings().setValue("network", msgspec.json.encode(stated).decode())


def with_network(spec: Experiment) -> Experiment:
    """With the network and the detector that the window uses, if a method needs them.

    Settings that say nothing of a network take the one last chosen, or else the downloaded one.
    """
    unstated = Experiment("").network_settings
    if not needs_network(spec):
        return replace(spec, **unstated)
    if spec.network_settings == unstated:
        spec = replace(spec, **_remembered().network_settings)
    detector = detector_setting(detector_model())
    return replace(spec, network=network_file(spec), detector_model=detector)


def beside_network(settings: Experiment, method: str) -> dict[str, Any]:
    """The fields that run this method, and name the window's network if that can be used."""
    spec = with_network(replace(settings, methods=["deep"]))
    network = Experiment("").network_settings if network_problem(spec) else spec.network_settings
    return {"methods": [method], "detector_model": spec.detector_model, **network}


def network_problem(spec: Experiment) -> str:
    """What keeps the network from being used, as far as shows without reading it; or empty."""
    if not needs_network(spec):
        return ""
    if not spec.network:
        return (
            "A face network is needed. Choose an ONNX file on the Experiment page, or download "
            "SFace from File > Public datasets."
        )
    if not Path(spec.network).is_file():
        return f"The network {Path(spec.network).name} is missing. Choose it again."
    try:
        NetworkChoice.of(spec)
    except InputError as error:
        return str(error)
    return ""


def _remembered() -> Experiment:
    try:
        return msgspec.json.decode(str(QSettings().value("network", "")), type=Experiment)
    except msgspec.DecodeError:
        return Experiment("")
