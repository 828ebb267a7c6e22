"""What the training loop asks of a backend, and the plain PyTorch answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from hex_tui.training.model import Model

# From input planes to what `Model.forward` returns.
Forward = Callable[[Tensor], tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Backend:
    """PyTorch's own layers, on any device. Quicker backends compute the same function."""

    device: str = "cpu"

    # The default number of self-play processes beside the learner.
    workers = 1
    captures_graphs = False

    def __str__(self) -> str:
        advice = " ('.[cuda]' puts the search there too)" if self.device.startswith("cuda") else ""
        return f"{self.device} with PyTorch's layers{advice}"

    @property
    def search_device(self) -> str:
        """Where boards and trees live."""
        return "cpu"

    @property
    def games(self) -> int:
        """How many games of one size to play at once. A GPU needs large batches to be busy."""
        return 24 if self.device == "cpu" else 256

    def prepare(self) -> None:
        """Call this first in each process."""
        torch.set_num_threads(1)

    def forward(self, model: Model, features: Tensor) -> tuple[Tensor, Tensor]:
        """`model(features)`, with gradients."""
        return model(features.to(self.device))

    def inference(self, model: Model) -> Forward:
        """`forward` for self-play. It may copy the weights, so ask again once they change."""
        return partial(self.forward, model)

    def capture(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """`function`, for repeated calls with tensors of the same shapes on `search_device`.

        Each result may be overwritten by the next.
        """
        return function
