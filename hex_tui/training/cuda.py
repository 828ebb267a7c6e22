"""What keeps a CUDA GPU busy with a network this small: fewer, fused kernels, launched at once."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor

# Kernels are compiled and chosen, and the optimiser allocates, in the calls before recording.
_CALLS_BEFORE_RECORDING = 2
_ONES = (1, 1)


def replayed(function: Callable[..., Any], device: str) -> Callable[..., Any]:
    """`function`, called with its tensors on the device. On CUDA it is recorded and replayed, so
    their shapes must stay the same, and each result is overwritten by the next.
    """
    if torch.device(device).type == "cuda":
        return _Recording(function, device)
    return lambda *tensors: function(*(tensor.to(device) for tensor in tensors))


@cache
def _recording_stream() -> torch.cuda.Stream:
    return torch.cuda.Stream()


class _Recording:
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
        if self._calls <= _CALLS_BEFORE_RECORDING:
            torch.cuda.synchronize()
            with torch.cuda.stream(_recording_stream()):
                result = self._function(*self._inputs)
            torch.cuda.synchronize()
            return result
        if self._calls == _CALLS_BEFORE_RECORDING + 1:
            with torch.cuda.graph(self._graph, stream=_recording_stream()):
                self._result = self._function(*self._inputs)
        self._graph.replay()
        return self._result


class FusedLayer(torch.autograd.Function):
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
