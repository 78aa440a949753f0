"""TDCS Studio: colour and tensor subspace face recognition.

Names load on first use, so that importing the package is quick and never brings in Qt.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tdcs_gui.version import __version__ as __version__

if TYPE_CHECKING:
    from tdcs_gui.api.datasets import load_dataset
    from tdcs_gui.api.experiments import ask, reproduce, run_experiment, run_sweep
    from tdcs_gui.api.models import identify_files, train_model
    from tdcs_gui.api.networks import embed_faces
    from tdcs_gui.api.scores import ScoreFile, evaluate_scores
    from tdcs_gui.api.studies import run_study
    from tdcs_gui.core.color.transformer import ColorSpace
    from tdcs_gui.core.errors import Cancelled, InputError
    from tdcs_gui.core.methods.base import SubspaceMethod
    from tdcs_gui.core.methods.cid import CID
    from tdcs_gui.core.methods.classifiers import CRC, SRC
    from tdcs_gui.core.methods.deep import Deep
    from tdcs_gui.core.methods.descriptors import HOG, LBP
    from tdcs_gui.core.methods.discriminant import LDA, RidgeLDA
    from tdcs_gui.core.methods.fusion import Fusion
    from tdcs_gui.core.methods.isometric import IsoProjection, TIsoProjection
    from tdcs_gui.core.methods.local import TDCSLocal
    from tdcs_gui.core.methods.options import Option
    from tdcs_gui.core.methods.principal import MPCA, PCA, PCA2D, RawPixels
    from tdcs_gui.core.methods.sparse import STDCS
    from tdcs_gui.core.methods.tensor_discriminant import LDA2D, TDCS
    from tdcs_gui.experiment.scorers import Scorer
    from tdcs_gui.experiment.spec import Experiment
    from tdcs_gui.project.export import save_report
    from tdcs_gui.recognition.storage import load_model

__all__ = [
    "CID", "CRC", "HOG", "LBP", "LDA", "LDA2D", "MPCA", "PCA", "PCA2D", "SRC", "STDCS", "TDCS",
    "Cancelled", "ColorSpace", "Deep", "Experiment", "Fusion", "InputError", "IsoProjection",
    "Option", "RawPixels", "RidgeLDA", "ScoreFile", "Scorer", "SubspaceMethod", "TDCSLocal",
    "TIsoProjection", "ask", "embed_faces", "evaluate_scores", "identify_files", "load_dataset",
    "load_model", "reproduce", "run_experiment", "run_study", "run_sweep", "save_report",
    "train_model",
]  # fmt: skip

_HOMES = {
    "Cancelled": "core.errors",
    "InputError": "core.errors",
    "ColorSpace": "core.color.transformer",
    "Scorer": "experiment.scorers",
    "Option": "core.methods.options",
    "SubspaceMethod": "core.methods.base",
    "Experiment": "experiment.spec",
    "load_dataset": "api.datasets",
    "run_experiment": "api.experiments",
    "run_sweep": "api.experiments",
    "reproduce": "api.experiments",
    "ask": "api.experiments",
    "run_study": "api.studies",
    "identify_files": "api.models",
    "train_model": "api.models",
    "embed_faces": "api.networks",
    "evaluate_scores": "api.scores",
    "ScoreFile": "api.scores",
    "load_model": "recognition.storage",
    "save_report": "project.export",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'core.methods.registry')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
