"""Saves a small random Qwen3 in bf16 with Hugging Face transformers, and what transformers computes with it.

Usage: make_qwen3.py FOLDER. It writes FOLDER/model/ with `save_pretrained`, and FOLDER/reference.safetensors.
"""

import importlib
import sys
from pathlib import Path
from typing import Any

# By name, so that mypy passes where they are not installed.
torch: Any = importlib.import_module("torch")
transformers: Any = importlib.import_module("transformers")
safetensors: Any = importlib.import_module("safetensors.torch")

NEW_TOKENS = 16


def save_random_model(folder: Path) -> None:
    config = transformers.Qwen3Config(num_hidden_layers=3, hidden_size=24, num_attention_heads=4, num_key_value_heads=2,
                                      head_dim=8, intermediate_size=40, vocab_size=128, tie_word_embeddings=True,
                                      rope_parameters={"rope_type": "default", "rope_theta": 1000000.0})
    model = transformers.Qwen3ForCausalLM(config)
    # By default the scales are 1, and a port that dropped them would still agree.
    for parameter in model.parameters():
        parameter += 0.3 * torch.randn_like(parameter)
    model.to(torch.bfloat16).save_pretrained(folder)


def main(folder: Path) -> None:
    torch.manual_seed(1)
    torch.set_grad_enabled(False)
    save_random_model(folder / "model")
    exact, short = (transformers.Qwen3ForCausalLM.from_pretrained(folder / "model", dtype=dtype)
                    for dtype in (torch.float32, torch.bfloat16))
    prompt = torch.randint(exact.config.vocab_size, (2, 9))
    whole = exact.generate(prompt, attention_mask=torch.ones_like(prompt), do_sample=False, max_new_tokens=NEW_TOKENS)
    generated = whole[:, -NEW_TOKENS:].contiguous()
    if len(generated.unique()) < NEW_TOKENS // 2:
        raise SystemExit(f"the model repeats itself, so its tokens would show little: {generated}")
    safetensors.save_file({"prompt": prompt, "logits": exact(prompt).logits, "bf16_logits": short(prompt).logits,
                           "generated": generated}, folder / "reference.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
