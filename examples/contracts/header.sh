#!/usr/bin/env bash
# Prints the header that the build generates for the encoder. Run it from the project's root.
set -euo pipefail
foreshape header examples/contracts/encoder.onnx --name encoder
