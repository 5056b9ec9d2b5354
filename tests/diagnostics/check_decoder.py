"""Plants mistakes in a decoder of 28 layers on a generated header, and checks what the compiler prints for each.

All the copies of the decoder are compiled as one unit, so that the library is read once. The last has no mistake.

Usage: check_decoder.py COMPILER FORESHAPE_PROGRAM [COMPILER_OPTION...]
"""

import json
import math
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from check_mistakes import PIECE

MOST_BYTES = 40_000
DECODER = Path(__file__).with_name("decoder.inc")


class Mistake(NamedTuple):
    name: str
    right: str
    wrong: str
    sentence_end: str


MISTAKES = [
    Mistake("weight", 'get<"up_proj">', 'get<"down_proj">', "operand 1 takes 3072 features and gives 1024"),
    Mistake("key", 'get<"k_proj">', 'get<"k_porj">', 'there is no key "k_porj"; the nearest is "k_proj"'),
    Mistake("axis", "concat<2>(past_keys", "concat<1>(past_keys", "on axis 2, P{0..} and T are not known to be equal"),
    Mistake("mask", "values, mask)", "values, fs::narrow<1, 0, T>(mask))", "are not known to be equal"),
    Mistake("dtype", "input + attended", "input + fs::cast<fs::f32>(attended)", "the same dtype, but bf16 != f32"),
]

CALLS = {
    "descriptions": "constexpr auto output = forward(tokens{}, cache{}, qwen{});\n"
                    "static_assert(get<0>(output) == fs::tensor<fs::bf16, B, T, 151936>{});\n",
    "data": "void run(const held<tokens>& ids, const held<qwen>& weights) {\n"
            "  auto past = nn::empty_cache(cache{}, ids);\n"
            "  auto [logits, present] = forward(ids, past, weights);\n"
            "  (void)fs::argmax<-1>(logits);\n"
            "}\n",
    "data, with iterate": "auto run(const held<tokens>& ids, const held<cache>& past, const held<qwen>& weights) {\n"
                          "  return iterated(ids, past, weights);\n"
                          "}\n",
}

PRELUDE = """#include <foreshape/backends/cpu.hpp>
#include <foreshape/nn.hpp>
#include "qwen.hpp"
namespace fs = foreshape;
namespace nn = fs::nn;
using fs::get;
template <class Description>
using held = fs::attached<Description, fs::cpu_backend>;
"""

LAYER = {
    "input_layernorm": [1024], "post_attention_layernorm": [1024], "self_attn.q_norm": [128], "self_attn.k_norm": [128],
    "self_attn.q_proj": [2048, 1024], "self_attn.k_proj": [1024, 1024], "self_attn.v_proj": [1024, 1024],
    "self_attn.o_proj": [1024, 2048], "mlp.gate_proj": [3072, 1024], "mlp.up_proj": [3072, 1024],
    "mlp.down_proj": [1024, 3072],
}


def write_checkpoint(path: Path) -> None:
    """It has the sizes of Qwen3-0.6B. Its data is a hole, which takes no room on the disk."""
    shapes = {"model.embed_tokens": [151936, 1024], "model.norm": [1024], "lm_head": [151936, 1024]}
    shapes |= {f"model.layers.{i}.{name}": shape for i in range(28) for name, shape in LAYER.items()}
    entries, size = {}, 0
    for name, shape in shapes.items():
        end = size + 2 * math.prod(shape)
        entries[f"{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": [size, end]}
        size = end
    header = json.dumps(entries).encode()
    with path.open("wb") as file:
        file.write(struct.pack("<Q", len(header)) + header)
        file.truncate(8 + len(header) + size)


def problems(output: str, line: int, mistake: Mistake) -> list[str]:
    errors = [text for text in output.splitlines() if "error:" in text]
    said = [re.sub(r"\\(.)", r"\1", "".join(PIECE.findall(text))) for text in output.splitlines()]
    found = []
    if not errors or not errors[0].startswith(f"decoder.cpp:{line}:"):
        found.append(f"the first error is not at line {line}")
    # g++ gives the sentence as a second error, under the first.
    if any("refused<" not in text for text in errors[1:]) or len(errors) > 2:
        found.append("other errors follow the first")
    if len(output.encode()) >= MOST_BYTES:
        found.append("the output is too long")
    if not any(words.endswith(mistake.sentence_end) for words in said):
        found.append(f"no sentence ends in: {mistake.sentence_end}")
    return found


def main(compiler: str, program: str, *options: str) -> int:
    decoder = DECODER.read_text("utf-8")
    trials = [(form, mistake) for form in CALLS for mistake in MISTAKES]
    # What is printed for a copy ends at the assertion after it.
    source = PRELUDE + "".join(
        f'namespace copy_{number} {{\n#line 1 "decoder.cpp"\n{decoder.replace(mistake.right, mistake.wrong)}'
        f'{CALLS[form]}}}\n#line 1 "end"\nstatic_assert(false);\n' for number, (form, mistake) in enumerate(trials))
    source += f'#line 1 "decoder.cpp"\n{decoder}{CALLS["descriptions"]}'
    with tempfile.TemporaryDirectory() as scratch:
        write_checkpoint(Path(scratch, "model.safetensors"))
        subprocess.run([program, "header", scratch, "--name", "qwen", "-o", Path(scratch, "qwen.hpp")], check=True)
        version = subprocess.run([compiler, "--version"], capture_output=True, text=True).stdout
        limit = ["-ferror-limit=0"] if "clang" in version else []
        command = [compiler, "-std=c++20", "-fsyntax-only", "-I", scratch, *options, *limit, "-xc++", "-"]
        printed = subprocess.run(command, input=source, capture_output=True, encoding="utf-8").stderr
    *outputs, rest = re.split(r"^end:1:\d+: error.*\n", printed, flags=re.MULTILINE)
    failures = rest.count("error:")
    if failures:
        print(f"The decoder is refused without a mistake:\n{rest[:MOST_BYTES]}")
    for (form, mistake), output in zip(trials, outputs, strict=True):
        found = problems(output, decoder.count("\n", 0, decoder.index(mistake.right)) + 1, mistake)
        print(f"A wrong {mistake.name} on {form}: {len(output.encode())} bytes, {output.count('error:')} errors")
        if found:
            failures += 1
            print("; ".join(found), output[:MOST_BYTES], sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
