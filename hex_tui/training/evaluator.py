"""A model as the search wants it: flattened boards in, move logits and values out."""

import torch
from torch import Tensor

from hex_tui.training.backends.base import Backend
from hex_tui.training.model import Model
from hex_tui.training.planes import encode_flat


class Evaluator:
    def __init__(self, model: Model, backend: Backend) -> None:
        self._model, self._backend = model.to(backend.device), backend
        self.refresh()

    def refresh(self) -> None:
        """Call this after the model has learnt."""
        self._forward = self._backend.inference(self._model)

    @torch.no_grad()
    def __call__(self, boards: Tensor) -> tuple[Tensor, Tensor]:
        policies, value_logit = self._forward(encode_flat(boards))
        logits, values = policies[:, :, 0].contiguous(), torch.tanh(value_logit / 2)
        return logits.to(boards.device), values.to(boards.device)
