"""Linear layers through oneDNN, which on some processors is much faster than PyTorch's default."""

from typing import Any


def speed_up_linear_layers(model: Any) -> None:
    pass
