"""The benchmark's models in PyTorch. They take their parameters in the order in which the C++ ones do.

`models.py write FOLDER NAME...` writes NAME.floats, with the inputs, the parameters and the first output.
`export` in place of `write` adds NAME.onnx. `models.py time NAME SECONDS` prints the best CPU time of a call.
"""

import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional


class Parameters:
    """Makes each parameter when the model first asks for it, and gives the same ones in each later call."""

    def __init__(self) -> None:
        self.tensors: list[Any] = []
        self.position = 0

    def take(self, *sizes: int, centre: float = 0) -> Any:
        if self.position == len(self.tensors):
            values = torch.randn(sizes)
            self.tensors.append(centre + values * (values[0].numel() ** -0.5 if len(sizes) > 1 else 0.1))
        self.position += 1
        return self.tensors[self.position - 1]

    def dense(self, x: Any, outputs: int) -> Any:
        return functional.linear(x, self.take(outputs, int(x.shape[-1])), self.take(outputs))

    def conv(self, x: Any, outputs: int, taps: int = 1, stride: int = 1, groups: int = 1, has_bias: bool = True) -> Any:
        weight = self.take(outputs, int(x.shape[1]) // groups, taps, taps)
        padding = taps // 2 if taps % 2 else 0
        return functional.conv2d(x, weight, self.take(outputs) if has_bias else None, stride, padding, groups=groups)

    def normed_conv(self, x: Any, outputs: int, taps: int = 1, stride: int = 1, groups: int = 1) -> Any:
        y = self.conv(x, outputs, taps, stride, groups, has_bias=False)
        return functional.batch_norm(y, *(self.take(outputs, centre=centre) for centre in (0, 1, 1, 0)))

    def conv1d(self, x: Any, outputs: int, taps: int = 1, dilation: int = 1) -> Any:
        return functional.conv1d(x, self.take(outputs, int(x.shape[1]), taps), self.take(outputs), dilation=dilation)

    def cell(self, gates: int, x: Any, h: Any) -> list[Any]:
        """In the order in which PyTorch's recurrent ops take them."""
        inputs, width = int(x.shape[1]), int(h.shape[1])
        of_input, input_bias = self.take(gates * width, inputs), self.take(gates * width)
        return [of_input, self.take(gates * width, width), input_bias, self.take(gates * width)]

    def norm(self, x: Any) -> Any:
        width = int(x.shape[-1])
        return functional.layer_norm(x, [width], self.take(width, centre=1), self.take(width))


def mlp(p: Parameters, x: Any) -> Any:
    return p.dense(p.dense(p.dense(x, 150).relu(), 100).relu(), 6)


def gru(p: Parameters, x: Any, h: Any) -> Any:
    y, h = torch.gru(x[None], h[None], p.cell(3, x, h), True, 1, 0.0, False, False, False)
    return p.dense(y, 1), h


def lstm(p: Parameters, x: Any, h: Any, c: Any) -> Any:
    y, h, c = torch.lstm(x[None], [h[None], c[None]], p.cell(4, x, h), True, 1, 0.0, False, False, False)
    return p.dense(y, 1), h, c


def keywords(p: Parameters, x: Any) -> Any:
    y = p.conv(x, 80, 5, 2).relu()
    for _ in range(3):
        y = p.conv(p.conv(y, 80, 3, groups=80).relu(), 80).relu()
    return p.dense(y.mean((2, 3)), 12).softmax(-1)


def mobilenet(p: Parameters, x: Any) -> Any:
    y = functional.relu6(p.conv(x, 16, 3, 2))
    for outputs, stride in ((24, 2), (24, 1), (40, 2), (40, 1)):
        wide = 6 * int(y.shape[1])
        z = p.conv(functional.relu6(p.conv(functional.relu6(p.conv(y, wide)), wide, 3, stride, wide)), outputs)
        y = y + z if stride == 1 else z
    return y


def resnet(p: Parameters, x: Any) -> Any:
    for _ in range(2):
        x = (x + p.conv(p.conv(x, 128, 3).relu(), 128, 3)).relu()
    return x


def gpt2(p: Parameters, x: Any, *cache: Any) -> Any:
    grown = []
    for keys, values in zip(cache[::2], cache[1::2]):
        query, key, value = p.dense(p.norm(x), 960).reshape(3, 1, 5, 1, 64).unbind(0)
        grown += [torch.cat([keys, key], 2), torch.cat([values, value], 2)]
        x = x + p.dense(functional.scaled_dot_product_attention(query, *grown[-2:]).reshape(1, 320), 320)
        x = x + p.dense(functional.gelu(p.dense(p.norm(x), 1280), approximate="tanh"), 320)
    return p.dense(p.norm(x), 1000), *grown


def wavenet(p: Parameters, x: Any, *tails: Any) -> Any:
    y, next_tails = p.conv1d(x, 8), []
    for tail in tails:
        reach = int(tail.shape[2])
        window = torch.cat([tail, y], 2)
        signal, gate = p.conv1d(window, 16, 3, reach // 2).split(8, 1)
        y = y + p.conv1d(signal.tanh() * gate.sigmoid(), 8)
        next_tails.append(window[:, :, -reach:])
    return p.conv1d(y, 1), *next_tails


def convnext(p: Parameters, x: Any) -> Any:
    def channel_norm(y: Any) -> Any:
        return p.norm(y.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)

    x = channel_norm(p.conv(x, 96, 4, 4))
    for width, blocks in ((96, 3), (192, 3), (384, 9), (768, 3)):
        if width != 96:
            x = p.conv(channel_norm(x), width, 2, 2)
        for _ in range(blocks):
            y = p.norm(p.conv(x, width, 7, groups=width).permute(0, 2, 3, 1))
            x = x + (p.dense(functional.gelu(p.dense(y, 4 * width)), width) * p.take(width)).permute(0, 3, 1, 2)
    return p.dense(p.norm(x.mean((2, 3))), 1000)


# Taps, expanded channels, squeezed channels or 0, outputs, stride, and whether the activation is hardswish.
MOBILENET_V3 = ((3, 16, 8, 16, 2, False), (3, 72, 0, 24, 2, False), (3, 88, 0, 24, 1, False), (5, 96, 24, 40, 2, True),
                (5, 240, 64, 40, 1, True), (5, 240, 64, 40, 1, True), (5, 120, 32, 48, 1, True),
                (5, 144, 40, 48, 1, True), (5, 288, 72, 96, 2, True), (5, 576, 144, 96, 1, True),
                (5, 576, 144, 96, 1, True))


def mobilenet_v3(p: Parameters, x: Any) -> Any:
    x = functional.hardswish(p.normed_conv(x, 16, 3, 2))
    for taps, wide, squeezed, outputs, stride, is_hard in MOBILENET_V3:
        activation = functional.hardswish if is_hard else functional.relu
        y = x if wide == x.shape[1] else activation(p.normed_conv(x, wide))
        y = activation(p.normed_conv(y, wide, taps, stride, wide))
        if squeezed:
            y = y * functional.hardsigmoid(p.conv(p.conv(functional.adaptive_avg_pool2d(y, 1), squeezed).relu(), wide))
        y = p.normed_conv(y, outputs)
        x = x + y if x.shape == y.shape else y
    x = functional.hardswish(p.normed_conv(x, 576)).mean((2, 3))
    return p.dense(functional.hardswish(p.dense(x, 1024)), 1000)


MODELS: dict[Callable[..., Any], list[tuple[int, ...]]] = {
    mlp: [(1, 40)], gru: [(1, 2), (1, 24)], lstm: [(1, 2), (1, 40), (1, 40)], keywords: [(1, 1, 49, 13)],
    mobilenet: [(1, 3, 112, 112)], resnet: [(1, 128, 14, 14)], gpt2: [(1, 320)] + [(1, 5, 100, 64)] * 4,
    convnext: [(1, 3, 224, 224)], mobilenet_v3: [(1, 3, 224, 224)],
}
BY_NAME: dict[str, tuple[Callable[..., Any], list[tuple[int, ...]]]] = {
    **{function.__name__: (function, shapes) for function, shapes in MODELS.items()},
    **{f"gru{width}": (gru, [(1, 1), (1, width)]) for width in (16, 64)},
    **{f"lstm{width}": (lstm, [(1, 1), (1, width), (1, width)]) for width in (16, 64)},
    **{f"wavenet{count}": (wavenet, [(1, 1, count), *((1, 8, 2 << layer) for layer in range(8))])
       for count in (1, 16, 64)},
}


def prepared(name: str) -> tuple[Callable[..., Any], tuple[Any, ...], Parameters]:
    function, shapes = BY_NAME[name]
    parameters = Parameters()

    def call(*inputs: Any) -> Any:
        parameters.position = 0
        return function(parameters, *inputs)

    return call, tuple(torch.randn(sizes) for sizes in shapes), parameters


def write(folder: Path, name: str, exports: bool) -> None:
    call, inputs, parameters = prepared(name)
    outputs = call(*inputs)
    with (folder / f"{name}.floats").open("wb") as file:
        for tensor in (*inputs, *parameters.tensors, outputs[0] if isinstance(outputs, tuple) else outputs):
            file.write(tensor.numpy().tobytes())
            file.write(bytes(-file.tell() % 64))
    if exports:
        module = torch.nn.Module()
        module.forward = call
        torch.onnx.export(module, inputs, folder / f"{name}.onnx", opset_version=20, dynamo=False)


def best_time(name: str, seconds: float) -> float:
    call, inputs, _ = prepared(name)
    times: list[float] = []
    while len(times) < 3 or sum(times[1:]) < seconds:
        start = time.thread_time()
        call(*inputs)
        times.append(time.thread_time() - start)
    return min(times)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    if sys.argv[1] == "time":
        print(best_time(sys.argv[2], float(sys.argv[3])))
    else:
        for model_name in sys.argv[3:]:
            write(Path(sys.argv[2]), model_name, exports=sys.argv[1] == "export")
