"""Runs `foreshape header` as a user does, and compiles what it writes. CMake says where the programs are."""

from __future__ import annotations

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PRELUDE = "namespace fs = foreshape;\nusing namespace fs::literals;\n"


class HeaderTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.model = self.folder / "model.onnx"
        self.header = self.folder / "model.hpp"

    def export(self, source: str) -> None:
        (self.folder / "model.txt").write_text(source, "utf-8")
        subprocess.run([os.environ["MODEL_FROM_TEXT"], self.folder / "model.txt", self.model], check=True)

    def generate(self, *options: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([os.environ["FORESHAPE"], "header", self.model, "--name", "model", *options],
                              capture_output=True, encoding="utf-8")

    def errors_of(self, code: str) -> str:
        """What the compiler says of the header followed by `code`."""
        return subprocess.run([os.environ["CXX"], "-std=c++20", "-fsyntax-only", "-Iinclude", "-x", "c++", "-"],
                              input=f'#include "{self.header}"\n{PRELUDE}{code}', capture_output=True,
                              encoding="utf-8").stderr

    def test_the_example_models_are_what_their_sources_give(self) -> None:
        for name in ("encoder", "head"):
            self.export(Path(f"examples/contracts/{name}.txt").read_text("utf-8"))
            self.assertEqual(self.model.read_bytes(), Path(f"examples/contracts/{name}.onnx").read_bytes())

    def test_the_bytes_depend_on_the_model_alone(self) -> None:
        self.export("input x: f32[n,3]\ny = Relu(x)\noutput y")
        self.generate("-o", self.header)
        self.model = self.model.rename(self.folder / "moved.onnx")
        self.assertEqual(self.generate().stdout, self.header.read_text("utf-8"))
        self.assertIn('output("y", "f32[n,3]"),', self.header.read_text("utf-8"))

    def test_a_failure_leaves_the_files_as_they_were(self) -> None:
        self.header.write_text("earlier")
        self.export("input x: f32[n,3]\nweight w: f32[4,2]\nhead: y = MatMul(x, w)\noutput y")
        done = self.generate("-o", self.header)
        self.assertEqual(done.returncode, 1)
        self.assertIn('error: node "head": ValueError', done.stderr)

        self.export("input x: i64[2]\ny = Neg(x)\noutput y")
        model_bytes = self.model.read_bytes()
        for options, complaint in ((["-o", str(self.model)], "it is the model itself"),
                                   (["-o", str(self.folder / "absent" / "model.hpp")], "cannot write"),
                                   (["-o", str(self.header), "--dim", "n=0.."], 'no input has a dim called "n"'),
                                   (["-o", str(self.header), "--input", "x=i64[2]{1,2}"], "without its elements")):
            done = self.generate(*options)
            self.assertEqual(done.returncode, 2)
            self.assertIn(complaint, done.stderr)
        self.assertEqual((self.header.read_text(), self.model.read_bytes()), ("earlier", model_bytes))

    def test_a_newer_format_is_the_first_error(self) -> None:
        self.export("input x: f32[3]\ny = Relu(x)\noutput y")
        self.header.write_text(self.generate().stdout.replace("format<1>", "format<99>").replace("output(", "newer("))
        errors = [line for line in self.errors_of("").splitlines() if "error:" in line]
        self.assertIn("cannot read the format of the model", errors[0])

    def test_a_cache_of_many_layers_may_be_empty_and_fits_the_compilers_limits(self) -> None:
        caches = [f"{layer}.{part}" for layer in range(80) for part in ("key", "value")]
        self.export("input fresh: f32[batch,8,seq,128]\n" + "".join(
            f"input past.{name}: f32[batch,8,past,128]\n"
            f"present.{name} = Concat<axis=2>(past.{name}, fresh)\noutput present.{name}\n" for name in caches))
        self.generate("--dim", "past=0..", "-o", self.header)
        self.assertEqual(self.errors_of(f"""
            constexpr auto call(auto fresh, auto past) {{ return model(fresh{", past" * len(caches)}); }}
            constexpr auto first = call("f32[1,8,5,128]"_abs, "f32[1,8,0,128]"_abs);
            constexpr auto later = call("f32[B,8,1,128]"_abs, "f32[B,8,P,128]"_abs);
            static_assert(fs::get<"present.79.value">(first) == "f32[1,8,5,128]"_abs && fs::proven(first));
            static_assert(fs::get<"present.79.value">(later) == "f32[B,8,P+1,128]"_abs && fs::proven(later));
            static_assert(fs::len(model.inputs()) == fs::int_c<161> && fs::len(model.outputs()) == fs::int_c<160>);
            """), "")

    def test_sequences_and_sizes_that_depend_on_data(self) -> None:
        self.export("input xs: seq<f32[_,3]>\ninput x: f32[n]\ninput extra: opt<f32[2]>\n"
                    "joined = ConcatFromSequence<axis=0>(xs)\nfound = NonZero(x)\noutput joined\noutput found")
        self.generate("-o", self.header)
        self.assertEqual(self.errors_of("""
            static_assert(model("[f32[1,3], f32[2,3]]"_abs, "f32[_1]"_abs, fs::none_c) ==
                          R"({"joined": f32[?,3], "found": i64[1,?]})"_abs);
            """), "")


if __name__ == "__main__":
    unittest.main()
