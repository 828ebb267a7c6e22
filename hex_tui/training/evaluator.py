"""A model as the search wants it: flattened boards in, move logits and values out."""

import torch
from torch import Tensor

from hex_tui.training.byte_network import ByteNetwork
from hex_tui.training.model import Model
from hex_tui.training.planes import encode_flat


class Evaluator:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.refresh()

    def refresh(self) -> None:
        """Our own kernels work on a copy of the weights, which falls behind as the model learns."""
        model = self._model
        self._in_bytes = ByteNetwork(model.stacked()) if model.device.own_kernels else None

    @torch.no_grad()
    def __call__(self, boards: Tensor) -> tuple[Tensor, Tensor]:
        features, model = encode_flat(boards), self._model
        if self._in_bytes:
            outputs, summaries = map(torch.from_numpy, self._in_bytes.forward(features.numpy()))
            outlook = model.outlook(summaries)
        else:
            outputs, outlook = model(features.to(model.device.name))
        logits, values = outputs[:, :, 0].contiguous(), torch.tanh(outlook / 2)
        return logits.to(boards.device), values.to(boards.device)
