"""Picks the quickest backend that a device has."""

from importlib.util import find_spec

import torch

from hex_tui.engine import HexError
from hex_tui.training.backends.base import Backend
from hex_tui.training.backends.cuda import CudaBackend
from hex_tui.training.backends.int8.backend import Int8Backend
from hex_tui.training.backends.int8.tiles import HAS_INT8


class NoSuchDevice(HexError):
    pass


def find_backend(device: str | None = None, torch_layers: bool = False) -> Backend:
    """For the device of that name; without one, for the GPU if PyTorch sees one."""
    device = device or str(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    try:
        torch.zeros(1, device=device).item()
    except (AssertionError, ImportError, RuntimeError) as error:
        cause = str(error).partition("\n")[0].partition(". ")[0]
        raise NoSuchDevice(f"PyTorch cannot use the device {device!r}: {cause}") from None
    kind = torch.device(device).type
    if kind == "cpu":
        return Int8Backend() if HAS_INT8 and not torch_layers else Backend()
    if kind == "cuda" and not torch_layers and find_spec("numba_cuda"):
        return CudaBackend(device)
    return Backend(device)
