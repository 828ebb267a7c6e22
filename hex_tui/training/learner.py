"""Gradient steps: Muon on the trunk's convolutions, AdamW on the rest."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from hex_tui.training.backends.base import Backend
from hex_tui.training.model import Model
from hex_tui.training.planes import encode_flat
from hex_tui.training.selfplay import Positions

MOMENTUM = 0.92
WEIGHT_DECAY = 0.03
REPLY_WEIGHT = 0.2
VALUE_WEIGHT = 1.5
# Nothing else keeps the logits from drifting together, which wastes the range of a byte.
Z_LOSS_WEIGHT = 5e-4
WARM_UP_STEPS = 100


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps on a stack of tall matrices. torch's own Muon wants bfloat16."""
    wide: Tensor = matrices.mT / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = wide @ wide.mT
        wide = 3.4445 * wide + (-4.775 * gram + 2.0315 * gram @ gram) @ wide
    return wide.mT


class Learner:
    """`average` trails the trained weights; it is the steadier network, and the one that plays."""

    def __init__(self, model: Model, backend: Backend) -> None:
        self._backend, model = backend, model.to(backend.device)
        self.model, self.average = model, copy.deepcopy(model).requires_grad_(False)
        self.steps = 0
        self._steps_by_size: dict[int, Callable[..., Tensor]] = {}
        named = dict(model.named_parameters())
        trunk = [n for n in named if n.startswith(("first", "second")) and n.endswith("weight")]
        self._kernels = [named.pop(name) for name in trunk]
        self._momentum = torch.zeros_like(torch.stack(self._kernels))
        self._adam = torch.optim.AdamW(
            named.values(), betas=(0.9, 0.99), weight_decay=0.02, fused=True
        )

    def state(self) -> dict[str, Any]:
        return {
            "model": self.model.state_dict(),
            "average": self.average.state_dict(),
            "adam": self._adam.state_dict(),
            "momentum": self._momentum,
            "steps": self.steps,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["model"])
        self.average.load_state_dict(state["average"])
        self._adam.load_state_dict(state["adam"])
        self._momentum.copy_(state["momentum"])
        self.steps = state["steps"]

    def step(self, size: int, batch: Positions, rate: float) -> Tensor:
        """Returns the policy loss and the value loss, unread, so that a GPU is not waited for."""
        self.steps += 1
        rate *= min(1.0, self.steps / WARM_UP_STEPS)
        ema_rate = max(0.002, 20 / (self.steps + 20))
        if size not in self._steps_by_size:
            self._steps_by_size[size] = self._backend.capture(self._step)
        fields = (torch.from_numpy(batch[name].copy()) for name in batch.dtype.names or ())
        return self._steps_by_size[size](*fields, torch.tensor([rate, ema_rate])).clone()

    def _step(self, boards: Tensor, *others: Tensor) -> Tensor:
        device = self._backend.device
        policy, reply, value, (rate, ema_rate) = (each.to(device).float() for each in others)
        logits, value_logit = self._backend.forward(self.model, encode_flat(boards))
        logits = logits.masked_fill((boards != 0).to(device)[:, :, None], -1e4).mT.contiguous()
        policy_loss = functional.cross_entropy(logits[:, 0], policy)
        reply_loss = functional.cross_entropy(logits[:, 1], reply)
        value_loss = functional.binary_cross_entropy_with_logits(value_logit, (value + 1) / 2)
        loss = policy_loss + REPLY_WEIGHT * reply_loss + VALUE_WEIGHT * value_loss
        loss += Z_LOSS_WEIGHT * logits.logsumexp(2).square().mean()
        self.model.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 5.0)
        self._update(rate, ema_rate)
        return torch.stack([policy_loss, value_loss]).detach()

    @torch.no_grad()
    def _update(self, rate: Tensor, ema_rate: Tensor) -> None:
        # Rates are tensors, as a captured step would keep a number for ever.
        self._adam.param_groups[0].update(lr=rate / 3, capturable=self._backend.captures_graphs)
        self._adam.step()
        gradients = torch.stack([k.grad for k in self._kernels if k.grad is not None])
        self._momentum.mul_(MOMENTUM).add_(gradients)
        updates = _orthogonalised(gradients + MOMENTUM * self._momentum)
        changes = rate * (updates + WEIGHT_DECAY * torch.stack(self._kernels))
        torch._foreach_sub_(self._kernels, list(changes.contiguous()))
        slow = list(self.average.parameters())
        gaps = torch._foreach_sub(list(self.model.parameters()), slow)
        torch._foreach_mul_(gaps, ema_rate)
        torch._foreach_add_(slow, gaps)
