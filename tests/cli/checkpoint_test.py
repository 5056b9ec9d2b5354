"""Runs `foreshape header` on checkpoints, and compiles what it writes. CMake says where the programs are."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

MODEL = """
namespace fs = foreshape;
constexpr auto last = fs::get<2>(fs::get<"net">(models::saved{}));
static_assert(fs::linear(fs::tensor<fs::f32, 4>{}, fs::get<"weight">(last)) == fs::tensor<fs::f32, 3>{});
"""


class CheckpointTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.checkpoint = Path(scratch.name, "model.safetensors")

    def save(self, matrices: dict[str, tuple[int, int]]) -> None:
        entries, size = {}, 0
        for name, (rows, columns) in matrices.items():
            end = size + 4 * rows * columns
            entries[name] = {"dtype": "F32", "shape": [rows, columns], "data_offsets": [size, end]}
            size = end
        header = json.dumps(entries).encode()
        self.checkpoint.write_bytes(struct.pack("<Q", len(header)) + header + bytes(size))

    def generate(self, *options: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([os.environ["FORESHAPE"], "header", self.checkpoint, "--name", "models::saved", *options],
                              capture_output=True, encoding="utf-8")

    def errors_of(self, code: str) -> str:
        header = self.checkpoint.with_name("saved.hpp")
        self.assertEqual(self.generate("-o", str(header)).stderr, "")
        command = [os.environ["CXX"], "-std=c++20", "-fsyntax-only", "-Iinclude", "-include", str(header), "-xc++", "-"]
        return subprocess.run(command, input=code, capture_output=True, encoding="utf-8").stderr

    def test_a_checkpoint_that_fits_compiles_whatever_its_other_names(self) -> None:
        self.save({"net.0.weight": (4, 2), "net.2.weight": (3, 4), '">>;\n#error {}\\é': (1, 1), "..": (0, 1)})
        self.assertEqual(self.errors_of(MODEL), "")

    def test_a_checkpoint_that_does_not_fit_stops_the_build(self) -> None:
        self.save({"net.0.weight": (4, 2), "net.2.weight": (3, 5)})
        self.assertIn("ValueError: linear", self.errors_of(MODEL))

    def test_a_folder_will_do_and_another_format_is_named(self) -> None:
        self.save({"weight": (4, 2)})
        of_file = self.generate().stdout
        self.checkpoint = self.checkpoint.parent
        self.assertIn("struct saved :", of_file)
        self.assertEqual(self.generate().stdout, of_file)
        self.checkpoint /= "model.gguf"
        self.checkpoint.write_bytes(b"GGUF" + bytes(20))
        self.assertIn("a GGUF model, not safetensors", self.generate().stderr)

    def test_a_damaged_checkpoint_or_an_option_for_models_is_refused(self) -> None:
        self.save({"weight": (4, 2)})
        done = self.generate("--dim", "n=3")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.checkpoint.write_bytes(self.checkpoint.read_bytes()[:-1])
        done = self.generate()
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn('it is truncated: "weight" ends at byte', done.stderr)


if __name__ == "__main__":
    unittest.main()
