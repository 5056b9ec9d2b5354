#!/usr/bin/env bash
# Ports ONNX models, and prints a table of their time against ONNX Runtime's. It needs the corpus in ../shared.
# Usage: benchmarks/ports.sh PROGRAM PYTHON [MODEL.onnx...], with a Python that has onnx, onnxruntime and safetensors.
set -euo pipefail
program=$(realpath "$1")
python=$2
shift 2
cd "$(dirname "$0")/.."
shared=../shared
if (($# == 0)); then set -- "$shared"/corpus/{models,shipped}/*.onnx; fi

echo "| Model | Time, as a share of ONNX Runtime's | Lines | Build (s) |"
echo "|---|---|---|---|"
"$python" -B "$shared/score_port.py" "$program" "$@" | sed -E \
  -e 's/^([^:]+): right: ([0-9.]+) .*; ([0-9]+) lines, built in ([0-9]+) s$/| \1 | \2 | \3 | \4 |/' \
  -e 's/^([^:]+): (refused|skipped|wrong):.*/| \1 | \2 | | |/' \
  -e 's/^[0-9]+ right, /\n&/'
