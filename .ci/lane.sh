#!/usr/bin/env bash
# Runs steps one after the other, for .ci/run. Each leaves its output in STEP.log and one line in STEP.result.
set -uo pipefail
# shellcheck source=.ci/steps.sh
source .ci/steps.sh

# Never call this in an `if` or before `||`: bash would ignore the `set -e`.
run_step() (
  set -e
  "step_$1"
)

TIMEFORMAT='%0R %0U %0S'
for step; do
  times=$({ time run_step "$step" >"$logs/$step.log" 2>&1; } 2>&1)
  case $? in
    0) verdict=passed ;;
    "$skipped_status") verdict=skipped ;;
    *) verdict=FAILED ;;
  esac
  read -r elapsed user system <<<"$times"
  printf '%-12s %-8s %4d s, %4d s of CPU\n' "$step" "$verdict" "$elapsed" $((user + system)) | tee "$logs/$step.result"
done
