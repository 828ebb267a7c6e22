"""Where the network runs while it trains."""

from dataclasses import dataclass
from importlib.util import find_spec

import torch

from hex_tui.engine import HexError
from hex_tui.training.tiles import HAS_BYTE_PRODUCTS


class NoSuchDevice(HexError):
    pass


@dataclass(frozen=True)
class Device:
    """Our own kernels are for a processor with AVX2. Elsewhere PyTorch's layers do the work.

    With the cuda extra, the search runs on the GPU too, and the layers are fused and 16-bit.
    """

    name: str = "cpu"
    own_kernels: bool = HAS_BYTE_PRODUCTS
    all_on_cuda: bool = False

    def __str__(self) -> str:
        if self.all_on_cuda:
            return f"{self.name}, search included"
        layers = "our own kernels" if self.own_kernels else "PyTorch's layers"
        advice = " ('.[cuda]' puts the search there too)" if self.name.startswith("cuda") else ""
        return f"{self.name} with {layers}{advice}"

    @property
    def for_search(self) -> str:
        """Where boards and trees live."""
        return self.name if self.all_on_cuda else "cpu"

    @property
    def games(self) -> int:
        """How many games of one size to play at once. A GPU needs large batches to be busy."""
        return 2048 if self.all_on_cuda else 24 if self.name == "cpu" else 256

    def prepare(self) -> None:
        """Call this first in each process."""
        torch.set_num_threads(1)
        if self.all_on_cuda:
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
    kind = torch.device(name).type
    if kind == "cpu":
        return Device(own_kernels=HAS_BYTE_PRODUCTS and not torch_layers)
    all_on_cuda = kind == "cuda" and not torch_layers and find_spec("numba_cuda") is not None
    return Device(name, own_kernels=False, all_on_cuda=all_on_cuda)
