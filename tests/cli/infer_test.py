"""Runs `foreshape infer` as a user does. CMake says in the environment where the programs are."""

from __future__ import annotations

import ast
import json
import os
import resource
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

DEMO = Path("examples/models/demo.onnx")
PROGRAM = os.environ["FORESHAPE"]


def infer(*arguments: str | Path, before: Callable[[], None] | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, "infer", *arguments], capture_output=True, encoding="utf-8", preexec_fn=before)


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


class InferTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def make_model(self, source: bytes) -> Path:
        text, model = self.folder / "model.txt", self.folder / "model.onnx"
        text.write_bytes(source)
        subprocess.run([os.environ["MODEL_FROM_TEXT"], text, model], check=True)
        text.unlink()
        return model

    def test_the_demo_model_is_what_its_source_gives(self) -> None:
        self.assertEqual(self.make_model(DEMO.with_suffix(".txt").read_bytes()).read_bytes(), DEMO.read_bytes())

    def test_json_has_every_value_and_the_conditions(self) -> None:
        done = infer(DEMO, "--json")
        answer = json.loads(done.stdout)
        self.assertEqual((done.returncode, done.stderr, answer["errors"]), (0, "", []))
        self.assertEqual(len(answer["values"]), 14)
        self.assertEqual(answer["values"]["tokens"],
                         {"dtype": "f32", "shape": ["batch", "(height // 4) * (width // 4)", 8]})
        self.assertIn({"node": "patch", "expr": "height >= 4"}, answer["conditions"])

    def test_a_skipped_check_is_an_open_condition(self) -> None:
        model = self.make_model(b"input x: f32[_unchecked]\nfused: y = my.Fused(x)\noutput y")
        reason = "the op my.Fused is unknown, so its results are not inferred"
        answer = json.loads(infer(model, "--json").stdout)
        self.assertEqual(answer["conditions"], [{"node": "fused", "expr": "_unchecked", "why_unchecked": reason}])
        self.assertNotIn("_unchecked", answer["symbols"])
        self.assertIn(f"not checked  from fused: {reason}", infer(model).stdout)

    def test_other_sizes_can_be_tried(self) -> None:
        answer = json.loads(infer("--dim", "batch=0..8", "--dim", "height=9", DEMO, "--json").stdout)
        self.assertEqual(answer["values"]["patches"]["shape"], ["batch", 8, 2, "width // 4"])
        self.assertEqual(answer["symbols"]["batch"], {"name": "batch", "min": 0, "max": 8})
        self.assertIn("tokens  f32[1,64,8]", infer(DEMO, "--input", "image=f32[1,3,32,32]").stdout)

    def test_cost_is_a_formula_or_with_sizes_a_number(self) -> None:
        self.assertNotIn("cost", json.loads(infer(DEMO, "--json").stdout))
        sizes = {"batch": 2, "height": 32, "width": 20}
        patches = 2 * 8 * 5
        expected = {"macs": patches * 8 * 48 + 2 * 80, "weight_bytes": 1936, "peak_bytes": 2 * patches * 8 * 4}
        dims = [f"--dim={name}={size}" for name, size in sizes.items()]
        self.assertEqual(json.loads(infer(DEMO, "--cost", "--json", *dims).stdout)["cost"], expected)
        formulas = json.loads(infer(DEMO, "--cost", "--json").stdout)["cost"]
        self.assertEqual({total: eval(str(formula), {}, sizes) for total, formula in formulas.items()}, expected)
        self.assertIn("Conv x1  30720 (30.7 K), 99.5%", infer(DEMO, "--cost", *dims).stdout)
        ranges = [f"--dim={name}=1..{size}" for name, size in sizes.items()]
        self.assertIn("at most 5120 (5.0 KiB)", infer(DEMO, "--cost", *ranges).stdout)

    def test_only_all_lists_inner_values(self) -> None:
        self.assertNotIn("target", infer(DEMO).stdout)
        self.assertIn("i64[3]{batch,8,-1}", infer(DEMO, "--all").stdout)

    def test_an_inconsistent_model_has_status_1_and_is_not_written(self) -> None:
        done = infer(DEMO, "--json", "--dim", "height=3", "-o", self.folder / "out.onnx")
        answer = json.loads(done.stdout)
        self.assertEqual(done.returncode, 1)
        self.assertEqual([(error["node"], error["kind"]) for error in answer["errors"]], [("patch", "ValueError")])
        self.assertEqual(answer["values"]["logits"], {"dtype": None, "shape": None})
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_bad_usage_and_unreadable_files_have_status_2(self) -> None:
        cut = self.folder / "cut.onnx"
        cut.write_bytes(DEMO.read_bytes()[:900])
        cases: list[tuple[list[str | Path], str]] = [
            ([cut], "cut short"),
            ([self.folder / "absent.onnx"], "No such file"),
            ([DEMO, "--dim", "batch"], "expected a name and a size"),
            ([DEMO, "--dim", "batch=-2"], "expected a name and a size"),
            ([DEMO, "--dim", "size=1"], "the named dims are: batch, height, width"),
            ([DEMO, "--input", "image=f32[1,"], "--input image=f32[1,"),
            ([DEMO, "--dim", "batch=1", "--dim", "batch=2"], "the options conflict"),
            ([DEMO, "--dim", "batch=1", "--input", "image=f32[2,3,8,8]"], "the options conflict"),
            ([DEMO, "--op", "my::Pool"], "expected an op and a signature"),
            ([DEMO, "--op", "my::Pool=f32[b] -> f32[b]"], "the model has no op called"),
            ([DEMO, "--json", "-o", "-"], "cannot share the standard output"),
            ([DEMO, "-o", self.folder], "not a regular file"),
        ]
        for arguments, cause in cases:
            with self.subTest(cause):
                done = infer(*arguments)
                self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (2, "", 1))
                self.assertIn(cause, done.stderr)
        self.assertEqual(infer().returncode, 2)

    def test_inputs_and_dims_are_taken_as_frameworks_write_them(self) -> None:
        def image(*options: str) -> object:
            described = json.loads(infer(DEMO, "--json", *options).stdout)["inputs"][0]
            return described["dtype"], described["shape"]

        for written in ("float32[1,3,8,8]", "torch.float32[1, 3, 8, 8]", "[1,3,8,8]", "(1, 3, 8, 8)", "1x3x8x8"):
            self.assertEqual(image("--input", f"image={written}"), ("f32", [1, 3, 8, 8]))
        self.assertEqual(image("--input", "image=[None,3,-1,None]"),
                         ("f32", ["image_dim0", 3, "image_dim2", "image_dim3"]))
        self.assertEqual(image("--dim", "batch=B", "--dim", "width=2*height"),
                         ("f32", ["B", 3, "height", "2 * height"]))

    def test_a_custom_op_takes_its_shapes_from_a_signature(self) -> None:
        model = self.make_model(b"input x: f32[B,T,8]\ny = my.domain.Pool(x)\noutput y")
        for signature in ("f32[b,t,d] -> f32[b,d]", "float32[b,t,d]->float32[b,d]", "T[*b,t,d] -> T[*b,d]"):
            done = infer(model, "--op", f"my.domain::Pool={signature}", "-o", self.folder / "out.onnx")
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            self.assertIn("y  f32[B,8]", done.stdout)
        self.assertIn("y  f32[B,8]", infer(self.folder / "out.onnx").stdout)

    def test_the_report_says_what_it_assumed(self) -> None:
        self.assertIn("batch >= 1  to allow 0, give --dim batch=0..", infer(DEMO).stdout)
        self.assertIn("batch", json.loads(infer(DEMO, "--json").stdout)["assumed"])
        self.assertNotIn("assumed", infer(DEMO, "--dim", "batch=0..").stdout)

    def test_the_sizes_that_work_are_summed_up_and_offered(self) -> None:
        model = self.make_model(b"input x: f32[B,T]\nweight to: i64[3]{0,-1,8}\nfold: y = Reshape(x, to)\noutput y")
        self.assertIn("sizes that work\n  T  a multiple of 8\n", infer(model).stdout)
        self.assertEqual(json.loads(infer(model, "--json", "--dim", "T=1..99").stdout)["working_sizes"],
                         {"T": {"text": "a multiple of 8 up to 96", "small": [], "start": 8, "last": 99, "period": 8,
                                "remainders": [0]}})
        self.assertIn("the nearest sizes that work for T are 16 and 24", infer(model, "--input", "x=2x20").stderr)

    def test_the_version_is_the_package_s(self) -> None:
        done = subprocess.run([PROGRAM, "--version"], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout), (0, f"foreshape {os.environ['VERSION']}\n"))

    def test_a_dash_is_a_standard_stream(self) -> None:
        infer(DEMO, "-o", self.folder / "out.onnx")
        done = subprocess.run([PROGRAM, "infer", "-", "-o", "-"], input=DEMO.read_bytes(), capture_output=True,
                              cwd=self.folder)
        self.assertEqual((done.returncode, done.stdout), (0, (self.folder / "out.onnx").read_bytes()))
        self.assertIn(b"logits  f32[batch,10]", done.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["out.onnx"])

    def test_a_read_only_file_is_not_replaced(self) -> None:
        kept = self.folder / "kept.onnx"
        kept.write_bytes(b"kept")
        kept.chmod(0o444)
        done = infer(DEMO, "-o", kept)
        self.assertEqual((done.returncode, kept.read_bytes()), (2, b"kept"))
        self.assertIn("it is read-only", done.stderr)

    def test_json_keeps_odd_names_apart_and_python_can_read_its_expressions(self) -> None:
        model = self.make_model("input x: f32[H×W,n²]\n".encode() + b"a\xe9 = Relu(x)\na\xe8 = Neg(x)\noutput a\xe9")
        answer = json.loads(infer(model, "--json").stdout)
        sizes = answer["outputs"][0]["shape"]
        self.assertEqual(len(answer["values"]), 3)
        self.assertEqual([ast.unparse(ast.parse(size)) for size in sizes], sizes)
        self.assertEqual([answer["symbols"][size]["name"] for size in sizes], ["H×W", "n²"])

    def test_a_failed_write_leaves_the_old_file_and_no_other(self) -> None:
        model = self.folder / "model.onnx"
        model.write_bytes(DEMO.read_bytes())
        done = infer(DEMO, "-o", model, before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual(done.returncode, 2)
        self.assertEqual(list(self.folder.iterdir()), [model])
        self.assertEqual(model.read_bytes(), DEMO.read_bytes())

    def test_external_data_is_neither_overwritten_nor_silently_left_behind(self) -> None:
        model = self.make_model(b"weight w: f32[999] in data.bin\noutput w")
        data = self.folder / "data.bin"
        data.write_bytes(b"weights")
        (self.folder / "other").mkdir()
        self.assertEqual(infer(model, "-o", data).returncode, 2)
        self.assertEqual(data.read_bytes(), b"weights")
        self.assertEqual(infer(model, "-o", self.folder / "out.onnx").stderr, "")
        self.assertIn("not beside it", infer(model, "-o", self.folder / "other" / "out.onnx").stderr)

    def test_names_stay_text(self) -> None:
        model = self.make_model(b'input a"\\\x1b\xff: f32[my size]\noutput a"\\\x1b\xff')
        answer = json.loads(infer(model, "--json").stdout)
        self.assertEqual(answer["values"], {'a"\\x5c\x1b\\xff': {"dtype": "f32", "shape": ["my_size"]}})
        self.assertEqual(answer["symbols"]["my_size"]["name"], "my size")
        self.assertNotIn(b"\x1b", subprocess.run([PROGRAM, "infer", model], capture_output=True).stdout)

    @unittest.skipIf(os.environ.get("SANITIZERS"), "a sanitizer takes memory of its own")
    def test_weights_take_no_memory(self) -> None:
        model, size = self.make_model(b"y = Relu(w7)\noutput y"), 2**18
        with model.open("r+b") as file:
            file.seek(0, os.SEEK_END)
            for number in range(4096):
                # Each is a graph with one f32 initializer, and is merged into the first. Its data is a hole.
                name = f"w{number}".encode()
                head = b"\x08" + varint(size // 4) + b"\x10\x01\x42" + varint(len(name)) + name + b"\x4a" + varint(size)
                for tag in (b"\x2a", b"\x3a"):
                    head = tag + varint(len(head) + size) + head
                file.write(head)
                file.seek(size, os.SEEK_CUR)
            file.truncate()
        self.assertIn("y  f32[65536]", infer(model).stdout)
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 64 * 1024)


if __name__ == "__main__":
    unittest.main()
