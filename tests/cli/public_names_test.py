"""The program is written as a user's would be: with public names, from the headers that users include."""

import re
import unittest
from pathlib import Path

RELEASED = Path("tests/surface/released_headers.txt").read_text("utf-8").split()


def is_entry_header(header: str) -> bool:
    return header in RELEASED or '"foreshape/core/prologue.inc"' in Path("include", header).read_text("utf-8")


def private_uses(source: str) -> list[str]:
    headers = re.findall(r'#\s*include\s*[<"][^>"]*?(foreshape/[^>"]+)', source)
    names = re.findall(r"\bdetail\s*::|::\s*detail\b|\bFORESHAPE_DETAIL_|\bparts_of\b", source)
    return [header for header in headers if not is_entry_header(header)] + names


class PublicNamesTest(unittest.TestCase):
    def test_the_program_uses_nothing_private(self) -> None:
        sources = sorted(Path("examples/cli").glob("*.[ch]pp"))
        self.assertIn(Path("examples/cli/main.cpp"), sources)
        for source in sources:
            self.assertEqual(private_uses(source.read_text("utf-8")), [], source)

    def test_private_uses_are_found(self) -> None:
        for line in ("#include <foreshape/core/error.hpp>", "foreshape::detail::moved(x)", "namespace d = fs::detail;"):
            self.assertTrue(private_uses(line), line)


if __name__ == "__main__":
    unittest.main()
