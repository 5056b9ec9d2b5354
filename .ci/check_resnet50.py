"""Compares the sizes that the table of examples/models/resnet50 shows with those that running the real model gave.

Usage: check_resnet50.py PROGRAM EXPECT_FILE
"""

import re
import subprocess
import sys
from pathlib import Path

# The values that the example has a row for, in the same order.
LAYER = re.compile(r"(Conv|MaxPool|GlobalAveragePool)_output_0$")


def main(program: str, expect: str) -> int:
    status = 0
    runs = ("\n" + Path(expect).read_text("utf-8")).split("\nrun\t")[1:]
    for run in runs:
        binding, *values = (line.split("\t") for line in run.splitlines() if line)
        sizes = [field.split("=")[1] for field in binding]
        real = [value for name, value in values if LAYER.search(name)] + [values[-1][1]]
        table = subprocess.run([program, *sizes], check=True, capture_output=True, text=True).stdout
        printed = ["f32" + line.split()[-1] for line in table.splitlines() if line.endswith("]")]
        print(f"resnet50 {' '.join(binding)}: {len(real)} layers {'agree' if printed == real else 'DIFFER'}")
        status |= printed != real
    return status if runs else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
