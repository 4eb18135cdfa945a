"""A training's state between two epochs, in one safetensors file."""

import json
from collections import defaultdict
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.optim import Optimizer

from horotree.files import atomic_file
from horotree.progress import History


def write(path: Path, model: nn.Module, optimiser: Optimizer, history: History) -> None:
    tensors = {f"model/{name}": weight for name, weight in model.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in state.items()}
    content = save({k: v.contiguous() for k, v in tensors.items()}, {"curves": json.dumps(history)})
    with atomic_file(path) as scratch:
        scratch.write_bytes(content)


def read_history(path: Path | None) -> History:
    """The curves up to the checkpoint; none if there is no such file."""
    if not (path and path.exists()):
        return {}
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["curves"])


def restore(path: Path, model: nn.Module, optimiser: Optimizer | None = None) -> None:
    parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in load_file(path).items():
        owner, name = key.split("/")
        parts[owner][name] = tensor
    model.load_state_dict(parts.pop("model"))
    if optimiser:
        weights = [weight for group in optimiser.param_groups for weight in group["params"]]
        # A fused optimiser needs its moments in the memory layout of their weights.
        state = {
            int(index): {name: _laid_out(v, weights[int(index)]) for name, v in values.items()}
            for index, values in parts.items()
        }
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})


def _laid_out(value: Tensor, weight: Tensor) -> Tensor:
    return weight.detach().clone().copy_(value) if value.shape == weight.shape else value
