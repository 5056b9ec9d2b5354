"""The check that headers stand alone finds those that do not. Usage: CXX=clang++ headers_alone_test.py"""

import os
import tempfile
import unittest
from pathlib import Path

from check_headers_alone import bases_of, problems

ON_BASE = '#include "base.hpp"\n'
TREE = {"base.hpp": "#include <cstddef>\nstruct base {};", "other.hpp": "#include <cstdint>\nstruct other {};",
        "first.hpp": ON_BASE, "second.hpp": ON_BASE, "top.hpp": ON_BASE}


def problems_in(tree: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in tree.items():
            Path(folder, name).write_text(f"#pragma once\n{text}\n", "utf-8")
        return "\n".join(problems(Path(folder), [os.environ["CXX"], "-std=c++20", "-Wall", "-Werror"]))


class HeadersAlone(unittest.TestCase):
    def test_starts_a_header_only_from_one_that_it_includes(self) -> None:
        self.assertEqual(bases_of(TREE), {"base.hpp": None, "other.hpp": None, "first.hpp": "base.hpp",
                                          "second.hpp": "base.hpp", "top.hpp": "base.hpp"})

    def test_accepts_what_comes_through_an_include(self) -> None:
        self.assertEqual(problems_in({**TREE, "top.hpp": ON_BASE + "struct top : base { std::size_t size; };"}), "")

    def test_refuses_a_missing_include_or_a_warning(self) -> None:
        for name, start in (("top.hpp", ON_BASE), ("base.hpp", "")):
            for code in ("struct top : other {};", "using top = std::int64_t;", "inline int top() {}"):
                self.assertIn(f"{name} does not compile alone", problems_in({**TREE, name: start + code}))

    def test_refuses_a_folder_without_headers(self) -> None:
        self.assertIn("no header", problems_in({}))


if __name__ == "__main__":
    unittest.main()
