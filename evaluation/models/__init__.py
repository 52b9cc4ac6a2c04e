from evaluation.models.probing import HumanSample, ProbeFile, ProbeResult, ProbeRun, ProbeSet
from evaluation.models.scoring import OwnPrompt, Prediction, Run

__all__ = [
    "HumanSample",
    "OwnPrompt",
    "Prediction",
    "ProbeFile",
    "ProbeResult",
    "ProbeRun",
    "ProbeSet",
    "Run",
]
