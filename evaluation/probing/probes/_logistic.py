"""Logistic regression on standardised features, along a path of L2 penalties.

Each fit minimises mean cross-entropy + penalty / 2 × |weights|², with the intercept unpenalised. That is
scikit-learn's LogisticRegression with C = 1 / (penalty × rows), but it runs on a GPU too, and takes fewer
steps: an encoder's features are strongly correlated, so they are first turned to their principal axes, which
changes neither term, and L-BFGS works in units of each axis's curvature.
"""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

_CHUNK = 4096
_STEPS = 300
# A feature that varies by less than this share of its size, or of a typical feature's, varies by rounding alone.
# Rounding depends on a batch's shape, so standardising it would tell the probe a text's length.
_ROUNDING = 1e-5


def logistic_path(
    features: Tensor, labels: Tensor, *, classes: int, penalties: Sequence[float]
) -> Iterator[Tensor]:
    """For each penalty, the logits (class, row) of the rows that follow the labelled ones.

    `features` is overwritten, as a copy would double the memory. Give the strongest penalty first: each fit
    starts from the one before.
    """
    train = features[: len(labels)]
    held_out = features[len(labels) :]
    variances = _to_principal_axes(features, train)
    # Two classes need one row of weights, and have one in scikit-learn. The last column is the intercept.
    weight_rows = 1 if classes == 2 else classes
    weights = features.new_zeros(weight_rows, features.shape[1] + 1)
    for penalty in penalties:
        weights = _fit(train, labels, variances, weights, penalty)
        yield _logits(held_out, weights)


def _to_principal_axes(features: Tensor, train: Tensor) -> Tensor:
    """Standardise and rotate all the rows as `train`, a view of some, dictates. Returns each axis's variance."""
    # Measured from one row, a constant feature is exactly zero and a large mean costs no precision.
    origin = train[0].clone()
    features -= origin
    features -= train.mean(0)
    products = train.T @ train / len(train)
    spread = products.diagonal().sqrt()
    size = origin.abs().clamp_min(origin.abs().median())
    scale = torch.where(spread > _ROUNDING * size, 1 / spread, 0)
    correlations = products * scale * scale[:, None]
    # In float32, the solver can fail to converge where most variances are zero.
    variances, axes = torch.linalg.eigh(correlations.double())
    rotation = scale[:, None] * axes.float()
    for chunk in features.split(_CHUNK):
        chunk.copy_(chunk @ rotation)
    return variances.float().clamp_min(0)


def _logits(features: Tensor, weights: Tensor) -> Tensor:
    logits = torch.addmm(weights[:, -1:], weights[:, :-1], features.T)
    if len(weights) == 1:  # of two classes, the first has the logit 0
        return torch.cat([torch.zeros_like(logits), logits])
    return logits


def _fit(train: Tensor, labels: Tensor, variances: Tensor, start: Tensor, penalty: float) -> Tensor:
    chances = _logits(train, start).softmax(0)
    # The mean of p × (1 - p). The square is taken in place, so the plain sum must come first.
    total = chances.sum()
    uncertainty = total - chances.square_().sum()
    curvature = uncertainty.clamp_min(1e-6 * len(train)) / chances.numel()
    del chances
    unit = torch.cat([curvature * variances + penalty, curvature[None]]).rsqrt()
    scaled = start / unit
    rows = torch.arange(len(train), device=train.device)

    def loss() -> Tensor:
        weights = scaled * unit
        slopes = weights[:, :-1]
        logs = _logits(train, weights).log_softmax(0)
        value = penalty / 2 * slopes.square().sum() - logs[labels, rows].mean()
        errors = logs.exp_()
        errors[labels, rows] -= 1
        errors = errors[-len(weights) :].div_(len(train))
        slope_gradient = errors @ train + penalty * slopes
        intercept_gradient = errors.sum(1, keepdim=True)
        scaled.grad = torch.cat([slope_gradient, intercept_gradient], 1) * unit
        return value

    solver = torch.optim.LBFGS(
        [scaled],
        max_iter=_STEPS,
        history_size=8,
        tolerance_grad=1e-5,
        tolerance_change=1e-8,
        line_search_fn="strong_wolfe",
    )
    solver.step(loss)
    return scaled * unit
