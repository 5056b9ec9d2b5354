"""Checks that the macros of foreign_macros.hpp change nothing in a public header, and are as they were after it.

Usage: check_foreign_macros.py COMPILER [FLAG...] -- HEADER...
"""

import re
import subprocess
import sys
from pathlib import Path

MACROS = Path(__file__).with_name("foreign_macros.hpp").read_text("utf-8").replace("#pragma once", "")
USES = " ".join(re.findall(r"^#define (\w+(?:\(.*?\))?)", MACROS, re.MULTILINE))
START = "#include <cstddef>\n"


def preprocessed(compiler: list[str], source: str) -> str:
    done = subprocess.run([*compiler, "-E", "-P", "-xc++", "-"], input=source, stdout=subprocess.PIPE, text=True,
                          check=True)
    return "".join(done.stdout.split())


def main(arguments: list[str]) -> int:
    compiler, headers = arguments[:arguments.index("--")], arguments[arguments.index("--") + 1:]
    expanded_uses = preprocessed(compiler, MACROS + USES).removeprefix(preprocessed(compiler, START))
    status = 0 if headers and USES else 1
    for header in headers:
        include = f"#include <{header}>\n"
        among_macros = preprocessed(compiler, MACROS + include + USES)
        if not among_macros.endswith(expanded_uses):
            print(f"{header} does not give the macros back; it must end with core/epilogue.inc")
            status = 1
        elif among_macros != preprocessed(compiler, START + include) + expanded_uses:
            print(f"{header} is changed by the macros; all of it must follow core/prologue.inc")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
