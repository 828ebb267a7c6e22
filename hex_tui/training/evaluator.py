"""A model as self-play wants it: boards in, move logits and values out."""

import numpy as np
import torch

from hex_tui.ai.features import Boards, Floats
from hex_tui.training.byte_network import ByteNetwork
from hex_tui.training.model import Model
from hex_tui.training.planes import encode_square


class Evaluator:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._in_bytes = ByteNetwork(model.stacked()) if model.device.own_kernels else None

    def __call__(self, boards: Boards) -> tuple[Floats, Floats]:
        """Move logits, and the mover's expected result from -1 to 1."""
        features, model = encode_square(np.ascontiguousarray(boards)), self._model
        with torch.no_grad():
            if self._in_bytes:
                outputs, summaries = map(torch.from_numpy, self._in_bytes.forward(features))
                outlook = model.outlook(summaries)
            else:
                outputs, outlook = model(model.tensor(features))
        return outputs[:, :, 0].contiguous().cpu().numpy(), torch.tanh(outlook / 2).cpu().numpy()
