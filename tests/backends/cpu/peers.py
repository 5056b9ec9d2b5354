"""The names that a call's Python may use: PyTorch, and what it has no single function for."""

import importlib
from typing import Any

# By name, so that mypy passes where they are not installed.
torch: Any = importlib.import_module("torch")
F: Any = torch.nn.functional
attend: Any = F.scaled_dot_product_attention


def put(whole: Any, subscript: Any, value: Any) -> Any:
    changed = whole.clone()
    changed[subscript] = value
    return changed


def recur(cell: str, x: Any, state: Any, weights: list[Any], layers: int = 1, both_ways: bool = False,
          batch_first: bool = False) -> Any:
    has_biases = len(weights) == 4 * layers * (2 if both_ways else 1)
    return getattr(torch, cell)(x, state, weights, has_biases, layers, 0.0, False, both_ways, batch_first)


def rotate(x: Any, cos: Any, sin: Any, positions: Any = None, interleaved: bool = False) -> Any:
    ops = importlib.import_module("torch.onnx.ops")
    return ops.rotary_embedding(x, cos, sin, positions, interleaved=interleaved, rotary_embedding_dim=2 * cos.shape[-1])


def nms(boxes: Any, scores: Any, threshold: float) -> Any:
    """As torchvision defines it."""
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(1)
    shared = (boxes[:, None, 2:].minimum(boxes[:, 2:]) - boxes[:, None, :2].maximum(boxes[:, :2])).clamp(0).prod(2)
    overlaps = shared / (areas[:, None] + areas - shared) > threshold
    kept: list[int] = []
    for box in scores.argsort(descending=True, stable=True).tolist():
        if not overlaps[box, kept].any():
            kept.append(box)
    return torch.tensor(kept, dtype=torch.int64)
