"""Where the network runs while it trains."""

from dataclasses import dataclass

import torch

from hex_tui.engine import HexError
from hex_tui.training.tiles import HAS_BYTE_PRODUCTS


class NoSuchDevice(HexError):
    pass


@dataclass(frozen=True)
class Device:
    """Our Numba kernels are for a processor with AVX2. Elsewhere PyTorch's layers do the work."""

    name: str = "cpu"
    own_kernels: bool = HAS_BYTE_PRODUCTS

    def __str__(self) -> str:
        layers = "our own kernels" if self.own_kernels else "PyTorch's layers"
        return f"{self.name} with {layers}"

    @property
    def is_cuda(self) -> bool:
        return torch.device(self.name).type == "cuda"

    @property
    def for_search(self) -> str:
        """Where boards and trees live. Numba compiles for the processor and for CUDA alone."""
        return self.name if self.is_cuda else "cpu"

    @property
    def arithmetic(self) -> torch.dtype:
        """For PyTorch's layers on each cell. The weights and the value head stay 32-bit."""
        return torch.bfloat16 if self.is_cuda else torch.float32

    @property
    def games(self) -> int:
        """How many games of one size to play at once. A GPU needs large batches to be busy."""
        return 2048 if self.is_cuda else 24 if self.name == "cpu" else 256

    def prepare(self) -> None:
        """Call this first in each process."""
        torch.set_num_threads(1)
        if self.is_cuda:
            # Graphs and Numba's kernels go to the current device.
            torch.cuda.set_device(torch.device(self.name).index or 0)
            torch.backends.cudnn.benchmark = True


def find_device(name: str | None = None, torch_layers: bool = False) -> Device:
    """The device of that name; without one, the GPU if PyTorch sees one."""
    name = name or str(torch.accelerator.current_accelerator(check_available=True) or "cpu")
    try:
        torch.zeros(1, device=name).item()
    except (AssertionError, ImportError, RuntimeError) as error:
        cause = str(error).partition("\n")[0].partition(". ")[0]
        raise NoSuchDevice(f"PyTorch cannot use the device {name!r}: {cause}") from None
    if torch.device(name).type == "cpu":
        return Device(own_kernels=HAS_BYTE_PRODUCTS and not torch_layers)
    return Device(name, own_kernels=False)
