"""Linear layers whose weights are laid out once for oneDNN, where PyTorch's lay them out on every call."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class _PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), None)
        self.bias = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(states, self.weight, self.bias, "none", [], "")


def pack_linear_layers(model: nn.Module, trial: Callable[[], Tensor]) -> None:
    """Speed up a float32 model on a CPU, or leave it as it was if `trial` then fails or comes out otherwise.

    The operators are private to PyTorch and absent from some builds, and some models read a layer's weight
    themselves.
    """
    expected = trial()
    layers = [
        (parent, name, child)
        for parent in model.modules()
        for name, child in parent.named_children()
        if type(child) is nn.Linear
    ]
    try:
        for parent, name, linear in layers:
            setattr(parent, name, _PackedLinear(linear))
        agrees = torch.allclose(trial(), expected, rtol=1e-3, atol=1e-3)
    except Exception:
        agrees = False
    if not agrees:
        for parent, name, linear in layers:
            setattr(parent, name, linear)
