"""The model examples in PyTorch, for answers.py. models_test.cpp makes the same weights in C++."""

import importlib
import math
from typing import Any

# By name, so that mypy passes where they are not installed.
torch: Any = importlib.import_module("torch")
transformers: Any = importlib.import_module("transformers")
F: Any = torch.nn.functional


def noise(stream: int, count: int) -> Any:
    bits = (stream * 0x9E3779B1 % 2**32 + torch.arange(count)) % 2**32
    for _ in range(2):
        bits = (bits ^ bits >> 16) * 0x45D9F3B % 2**32
    return bits.double() / 2**32


def weight(name: str, *sizes: int) -> Any:
    stream = 0
    for character in name:
        stream = (stream * 31 + ord(character)) % 2**32
    count = math.prod(sizes)
    values = (2 * noise(stream, count) - 1).reshape(sizes)
    if len(sizes) > 1:
        values *= 2 / math.sqrt(count / sizes[0])
    else:
        values = values / 2 + (0 if name.endswith(("bias", "mean")) else 1)
    return values.float().to(torch.get_default_dtype())


def dense(x: Any, name: str, width: int) -> Any:
    return F.linear(x, weight(f"{name}.weight", width, x.shape[-1]), weight(f"{name}.bias", width))


def mlp(x: Any) -> Any:
    return dense(dense(dense(x.flatten(1), "fc1", 256).relu(), "fc2", 128).relu(), "fc3", 10).softmax(-1)


def conv_norm(x: Any, conv: str, norm: str, width: int, kernel: int, stride: int = 1) -> Any:
    x = F.conv2d(x, weight(f"{conv}.weight", width, x.shape[1], kernel, kernel), None, stride, kernel // 2)
    return F.batch_norm(x, *(weight(f"{norm}.{n}", width) for n in ("running_mean", "running_var", "weight", "bias")))


def resnet50(x: Any, width: int, classes: int) -> Any:
    x = F.max_pool2d(conv_norm(x, "conv1", "bn1", width, 7, 2).relu(), 3, 2, 1)
    for stage, blocks in enumerate((3, 4, 6, 3)):
        for block in range(blocks):
            name, inner, stride = f"layer{stage + 1}.{block}", width << stage, 2 if stage > 0 and block == 0 else 1
            y = conv_norm(x, f"{name}.conv1", f"{name}.bn1", inner, 1).relu()
            y = conv_norm(y, f"{name}.conv2", f"{name}.bn2", inner, 3, stride).relu()
            y = conv_norm(y, f"{name}.conv3", f"{name}.bn3", 4 * inner, 1)
            if block == 0:
                x = conv_norm(x, f"{name}.downsample.0", f"{name}.downsample.1", 4 * inner, 1, stride)
            x = (x + y).relu()
    return dense(x.mean((2, 3)), "fc", classes)


def double_conv(x: Any, name: str, width: int) -> Any:
    for which in ("first", "second"):
        x = F.conv2d(x, weight(f"{name}.{which}", width, x.shape[1], 3, 3), padding=1).relu()
    return x


def unet(x: Any, width: int, classes: int) -> Any:
    levels = [double_conv(x, "stem", width)]
    for level in range(1, 5):
        levels.append(double_conv(F.max_pool2d(levels[-1], 2), f"down{level}", width << level))
    x = levels.pop()
    for level in range(1, 5):
        half = x.shape[1] // 2
        doubled = F.conv_transpose2d(x, weight(f"up{level}.up", 2 * half, half, 2, 2), stride=2)
        x = double_conv(torch.cat((levels.pop(), doubled), 1), f"up{level}", half)
    return F.conv2d(x, weight("classes", classes, width, 1, 1))


def llama(tokens: Any) -> Any:
    config = transformers.LlamaConfig(num_hidden_layers=2, num_attention_heads=4, num_key_value_heads=2, hidden_size=24,
                                      intermediate_size=20, vocab_size=16, rms_norm_eps=1e-5,
                                      rope_parameters={"rope_type": "default", "rope_theta": 500000.0})
    model = transformers.LlamaForCausalLM(config).eval()
    model.load_state_dict({name: weight(name, *old.shape) for name, old in model.state_dict().items()})
    return model(tokens).logits.detach()


def whisper(sound: Any, tokens: Any) -> Any:
    config = transformers.WhisperConfig(
        encoder_layers=1, decoder_layers=1, encoder_attention_heads=2, decoder_attention_heads=2, d_model=128,
        encoder_ffn_dim=512, decoder_ffn_dim=512, num_mel_bins=3, max_source_positions=4, max_target_positions=16,
        vocab_size=6, pad_token_id=0, bos_token_id=0, eos_token_id=0, decoder_start_token_id=0)
    model = transformers.WhisperModel(config).eval()
    model.load_state_dict({name: weight(name, *old.shape) for name, old in model.state_dict().items()})
    hidden = model(sound, decoder_input_ids=tokens).last_hidden_state
    return F.linear(hidden, model.decoder.embed_tokens.weight).detach()


def moe(x: Any, experts: int, inner: int) -> Any:
    width = x.shape[-1]
    config = transformers.MixtralConfig(hidden_size=width, intermediate_size=inner, num_local_experts=experts)
    block = importlib.import_module("transformers.models.mixtral.modeling_mixtral").MixtralSparseMoeBlock(config).eval()

    def stacked(name: str, *sizes: int) -> Any:
        return torch.stack([weight(f"experts.{expert}.{name}.weight", *sizes) for expert in range(experts)])
    gate_and_up = torch.cat((stacked("w1", inner, width), stacked("w3", inner, width)), 1)
    block.load_state_dict({"gate.weight": weight("gate.weight", experts, width), "experts.gate_up_proj": gate_and_up,
                           "experts.down_proj": stacked("w2", width, inner)})
    return block(x).detach()


def seeded(module: Any) -> Any:
    state = module.state_dict()
    module.load_state_dict({name: weight(name, *old.shape) if old.is_floating_point() else old
                            for name, old in state.items()})
    return module.eval().requires_grad_(False)


def multi_head(query: Any, memory: Any, batch_first: bool, **masks: Any) -> Any:
    width = memory.shape[-1]
    module = torch.nn.MultiheadAttention(6, 2, kdim=width, vdim=width, batch_first=batch_first)
    return seeded(module)(query, memory, memory, **masks)[0]


def weight_normed(module: Any, axis: int) -> Any:
    return seeded(torch.nn.utils.parametrizations.weight_norm(module, dim=axis))
