"""The class that each stored record of an outcome, or of a report's block, stands for."""

from tdcs_gui.core.color.components import ColorScatter
from tdcs_gui.core.metrics.evaluation import Evaluation
from tdcs_gui.core.metrics.groups import GroupCounts, Grouping
from tdcs_gui.core.metrics.open_set import OpenSet
from tdcs_gui.core.metrics.roc import Roc
from tdcs_gui.data.protocols.base import Split
from tdcs_gui.data.summary import DatasetSummary
from tdcs_gui.experiment.method_result import MethodResult, TrialResult, Variant
from tdcs_gui.experiment.presets.reproduction import Reproduction
from tdcs_gui.experiment.questions.inquiry import Inquiry
from tdcs_gui.experiment.results import RunResult
from tdcs_gui.experiment.spec import Experiment
from tdcs_gui.experiment.sweep_result import SweepAxis, SweepResult
from tdcs_gui.reports import blocks as shown
from tdcs_gui.reports.axis import Axis
from tdcs_gui.storage.schemas import base, blocks, outcomes

OUTCOME_RECORDS: dict[type[base.Record], type] = {
    outcomes.Settings: Experiment,
    outcomes.DatasetSummary: DatasetSummary,
    outcomes.Variant: Variant,
    outcomes.Roc: Roc,
    outcomes.OpenSet: OpenSet,
    outcomes.Grouping: Grouping,
    outcomes.GroupCounts: GroupCounts,
    outcomes.Evaluation: Evaluation,
    outcomes.TrialResult: TrialResult,
    outcomes.MethodResult: MethodResult,
    outcomes.Split: Split,
    outcomes.ColorScatter: ColorScatter,
    outcomes.Comparison: RunResult,
    outcomes.SweepAxis: SweepAxis,
    outcomes.Sweep: SweepResult,
    outcomes.Reproduction: Reproduction,
    outcomes.Inquiry: Inquiry,
    blocks.Text: shown.Text,
    blocks.Number: shown.Number,
    blocks.Table: shown.Table,
    blocks.Claim: shown.Claim,
    blocks.Axis: Axis,
    blocks.Series: shown.Series,
    blocks.Chart: shown.Chart,
    blocks.HeatMap: shown.HeatMap,
    blocks.Pictures: shown.Pictures,
    blocks.Scatter: shown.Scatter,
}
