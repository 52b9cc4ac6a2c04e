"""A task's results, as `probe_task` returns them, for people to read."""

from collections.abc import Iterator
from typing import Any

BASELINES = {
    "commonest": "Commonest class",
    "length": "Length only",
    "bag_of_words": "Bag of words",
    "random_encoder": "Random weights",
}
POOLING_TITLES = {"first": "First token", "mean": "Mean", "max": "Max"}


def by_layer(result: dict[str, Any], pooling: str = "", *, random: bool = False) -> list[dict[str, Any]]:
    """One probe a layer: that of the given pooling, or else whichever did best on the validation split."""
    probes = [p for p in result["random_layers" if random else "layers"] if pooling in ("", p["pooling"])]
    probes.sort(key=lambda probe: (probe["validation"], probe == result["best"]))
    chosen = {probe["layer"]: probe for probe in probes}
    return [chosen[layer] for layer in sorted(chosen)]


def result_lines(result: dict[str, Any]) -> Iterator[str]:
    yield "Layer" + "".join(f"{title:>13}" for title in POOLING_TITLES.values())
    for probes in zip(*(by_layer(result, pooling) for pooling in POOLING_TITLES), strict=True):
        yield f"{probes[0]['layer']:5}" + "".join(f"{100 * p['accuracy']['value']:13.1f}" for p in probes)
    best = result["best"]
    figures = {f"Layer {best['layer']}, {best['pooling']} (best on va)": best["accuracy"]}
    for title, figure in (figures | {t: result["baselines"][name] for name, t in BASELINES.items()}).items():
        yield f"{title:32}{100 * figure['value']:5.1f}  ({100 * figure['low']:.1f}–{100 * figure['high']:.1f})"
