"""No output of the program replaces a file that it reads, or another output. CMake says where the programs are."""

from __future__ import annotations

import json
import os
import shlex
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

# Each command, with a place for an output, and the files that it reads.
COMMANDS = {
    "infer model.onnx -o {}": ["model.onnx", "data.bin"],
    "infer model.onnx >> {}": ["model.onnx", "data.bin"],
    "infer model.onnx -o - >> {}": ["model.onnx", "data.bin"],
    "infer - -o {} < model.onnx": ["model.onnx", "data.bin"],
    "header model.onnx --name m -o {}": ["model.onnx", "data.bin"],
    "header model.onnx --name m -o new.hpp --depfile {}": ["model.onnx", "data.bin"],
    "header inner/linked.onnx --name m -o {}": ["model.onnx", "data.bin"],
    "header - --name m -o {} < model.onnx": ["model.onnx", "data.bin"],
    "header shard.safetensors --name m -o new.hpp --depfile {}": ["shard.safetensors"],
    "header index.json --name m -o {}": ["index.json", "shard.safetensors"],
    "header index.json --name m -o new.hpp --depfile {}": ["index.json", "shard.safetensors"],
    "header index.json --name m >> {}": ["index.json", "shard.safetensors"],
}


class OutputsTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "model.txt").write_text("input x: f32[999]\nweight w: f32[999] in data.bin\n"
                                               "y = Add(x, w)\noutput y")
        subprocess.run([os.environ["MODEL_FROM_TEXT"], "model.txt", "model.onnx"], check=True, cwd=self.folder)
        (self.folder / "data.bin").write_bytes(b"weights")
        header = json.dumps({"w": {"dtype": "U8", "shape": [1], "data_offsets": [0, 1]}}).encode()
        (self.folder / "shard.safetensors").write_bytes(struct.pack("<Q", len(header)) + header + b"w")
        (self.folder / "index.json").write_text(json.dumps({"weight_map": {"w": "shard.safetensors"}}))

        (self.folder / "inner").mkdir()
        (self.folder / "inner/linked.onnx").symlink_to("../model.onnx")
        for name in ("model.onnx", "data.bin", "shard.safetensors", "index.json"):
            (self.folder / f"soft-{name}").symlink_to(name)
            os.link(self.folder / name, self.folder / f"hard-{name}")

    def run_program(self, arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(f"{shlex.quote(os.environ['FORESHAPE'])} {arguments}", shell=True, cwd=self.folder,
                              capture_output=True, encoding="utf-8")

    def contents(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_refused(self, arguments: str, cause: str) -> None:
        with self.subTest(arguments):
            before = self.contents()
            done = self.run_program(arguments)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, f"cannot write .*: {cause}")
            self.assertEqual(self.contents(), before)

    def test_each_command_writes_a_file_that_it_does_not_read(self) -> None:
        for number, command in enumerate(COMMANDS):
            with self.subTest(command):
                self.assertEqual(self.run_program(command.format(f"out{number}")).returncode, 0)
                self.assertTrue((self.folder / f"out{number}").read_bytes())

    def test_no_input_is_written_to_by_any_name(self) -> None:
        for command, inputs in COMMANDS.items():
            for name in inputs:
                for spelling in (f"inner/../{name}", f"soft-{name}", f"hard-{name}"):
                    self.assert_refused(command.format(spelling), "it (is the model itself|holds the model's weights)")

    def test_two_outputs_are_not_one_file(self) -> None:
        (self.folder / "to-new").symlink_to("new.hpp")
        for first, second in (("new.hpp", "./new.hpp"), ("new.hpp", "to-new"), ("to-new", "new.hpp")):
            self.assert_refused(f"header index.json --name m -o {first} --depfile {second}", "it is also the output")
        self.assert_refused("infer model.onnx -o model.txt >> model.txt", "it is also the output")

    def test_a_header_is_not_written_without_its_depfile(self) -> None:
        self.assert_refused("header index.json --name m -o new.hpp --depfile absent/new.d", "No such file")


if __name__ == "__main__":
    unittest.main()
