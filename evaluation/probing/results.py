"""What probing finds. Users get it as JSON, and the site stores it, under these keys."""

from typing import TypedDict

from adjudicate.agreement import EstimateJson
from evaluation.pretrained.terms import ModelDetails


class EncoderDetails(ModelDetails):
    layers: int  # the embeddings come before these, as layer 0


class LayerResult(TypedDict):
    """The probe of one layer with one pooling."""

    layer: int
    pooling: str
    penalty: float
    validation: float  # accuracy on va
    accuracy: EstimateJson  # on te


class TaskResult(TypedDict):
    sizes: dict[str, int]  # rows by split
    classes: list[str]
    layers: list[LayerResult]
    best: LayerResult
    random_layers: list[LayerResult]
    baselines: dict[str, EstimateJson]  # by the names in `tables.BASELINES`
    warnings: list[str]
    encoding_seconds: float
    fitting_seconds: float
