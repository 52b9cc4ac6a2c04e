"""A task's results, as `probe_task` returns them, for people to read."""

from collections.abc import Iterator

from adjudicate.agreement import EstimateJson
from evaluation.probing.results import LayerResult, TaskResult

BASELINES = {
    "commonest": "Commonest class",
    "length": "Length only",
    "bag_of_words": "Bag of words",
    "random_encoder": "Random weights",
}
POOLING_TITLES = {"first": "First token", "mean": "Mean", "max": "Max"}


def by_layer(result: TaskResult, pooling: str = "", *, random: bool = False) -> list[LayerResult]:
    """One probe a layer: that of the given pooling, or else whichever did best on the validation split."""
    probes = result["random_layers"] if random else result["layers"]
    if pooling:
        probes = [probe for probe in probes if probe["pooling"] == pooling]
    # The last of each layer stays. In a tie, that is the probe that the result calls its best.
    worst_first = sorted(probes, key=lambda probe: (probe["validation"], probe == result["best"]))
    chosen = {probe["layer"]: probe for probe in worst_first}
    return [chosen[layer] for layer in sorted(chosen)]


def accuracy_of(probe: LayerResult) -> float:
    value = probe["accuracy"]["value"]
    assert value is not None  # a task with no test rows is refused
    return value


def result_lines(result: TaskResult) -> Iterator[str]:
    yield "Layer" + "".join(f"{title:>13}" for title in POOLING_TITLES.values())
    columns = [by_layer(result, pooling) for pooling in POOLING_TITLES]
    for probes in zip(*columns, strict=True):
        cells = "".join(f"{100 * accuracy_of(probe):13.1f}" for probe in probes)
        yield f"{probes[0]['layer']:5}{cells}"
    best = result["best"]
    yield _figure_line(f"Layer {best['layer']}, {best['pooling']} (best on va)", best["accuracy"])
    for name, title in BASELINES.items():
        yield _figure_line(title, result["baselines"][name])


def _figure_line(title: str, figure: EstimateJson) -> str:
    value, low, high = map(_per_cent, (figure["value"], figure["low"], figure["high"]))
    return f"{title:32}{value:>5}  ({low}–{high})"


def _per_cent(share: float | None) -> str:
    assert share is not None  # a task with no test rows is refused
    return f"{100 * share:.1f}"
