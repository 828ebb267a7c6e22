"""What keeps a CUDA GPU busy with a network this small: fewer, fused kernels, launched at once."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor

from hex_tui.training.backends.base import Backend
from hex_tui.training.model import Model

# Kernels are compiled and chosen, and the optimiser allocates, in the calls before capture.
_CALLS_BEFORE_CAPTURE = 2
_ONES = (1, 1)


class CudaBackend(Backend):
    """The search runs on the GPU too. Layers are fused and 16-bit, and replayed as CUDA graphs."""

    # More processes would only take turns on the GPU.
    workers = 0
    captures_graphs = True

    def __str__(self) -> str:
        return f"{self.device}, search included"

    @property
    def search_device(self) -> str:
        return self.device

    @property
    def games(self) -> int:
        return 2048

    def prepare(self) -> None:
        super().prepare()
        # Graphs and Numba's kernels go to the current device.
        torch.cuda.set_device(torch.device(self.device).index or 0)
        torch.backends.cudnn.benchmark = True

    def forward(self, model: Model, features: Tensor) -> tuple[Tensor, Tensor]:
        return model(features.to(torch.bfloat16), _FusedConvRelu.apply)

    def capture(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return _Graph(function, self.device)


@cache
def _capture_stream() -> torch.cuda.Stream:
    return torch.cuda.Stream()


class _Graph:
    def __init__(self, function: Callable[..., Any], device: str) -> None:
        self._function, self._device, self._calls = function, device, 0
        self._graph = torch.cuda.CUDAGraph()
        self._inputs: list[Tensor] = []
        self._result: Any = None

    def __call__(self, *tensors: Tensor) -> Any:
        self._inputs = self._inputs or [torch.empty_like(t, device=self._device) for t in tensors]
        for held, tensor in zip(self._inputs, tensors):
            held.copy_(tensor)
        self._calls += 1
        if self._calls <= _CALLS_BEFORE_CAPTURE:
            torch.cuda.synchronize()
            with torch.cuda.stream(_capture_stream()):
                result = self._function(*self._inputs)
            torch.cuda.synchronize()
            return result
        if self._calls == _CALLS_BEFORE_CAPTURE + 1:
            with torch.cuda.graph(self._graph, stream=_capture_stream()):
                self._result = self._function(*self._inputs)
        self._graph.replay()
        return self._result


class _FusedConvRelu(torch.autograd.Function):
    """A 3x3 convolution, its bias, a shortcut and ReLU in one cuDNN call, which has no gradient."""

    @staticmethod
    def forward(
        context: Any, inputs: Tensor, kernel: Tensor, bias: Tensor, shortcut: Tensor | None
    ) -> Tensor:
        if shortcut is None:
            outputs = torch.cudnn_convolution_relu(inputs, kernel, bias, _ONES, _ONES, _ONES, 1)
        else:
            outputs = torch.cudnn_convolution_add_relu(
                inputs, kernel, shortcut, 1.0, bias, _ONES, _ONES, _ONES, 1
            )
        context.save_for_backward(inputs, kernel, outputs)
        return outputs

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, kernel, outputs = context.saved_tensors
        *wanted, has_shortcut = context.needs_input_grad
        gradient = torch.ops.aten.threshold_backward(gradient, outputs, 0)
        gradients = torch.ops.aten.convolution_backward(
            gradient, inputs, kernel, [len(kernel)], _ONES, _ONES, _ONES, False, (0, 0), 1, wanted
        )
        return *gradients, gradient if has_shortcut else None
