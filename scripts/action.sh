#!/usr/bin/env bash
# The step of action.yml. Its inputs come as variables, so that none is ever read as shell.
set -euo pipefail

validate=(node "$(dirname "$0")/from-source.mjs" validate)

case $INPUT_STRICT in
  true | True | TRUE) validate+=(--strict) ;;
  false | False | FALSE) ;;
  *)
    echo '::error::The input "strict" must be true or false.'
    exit 2
    ;;
esac

paths=()
while read -r path; do
  if [[ -n $path ]]; then paths+=("$path"); fi
done <<<"${INPUT_PATHS//$'\r'/}"

if [[ -n $INPUT_SARIF_FILE ]]; then
  # Findings fail the step below. With no log there is no file, so that none is uploaded.
  log=$("${validate[@]}" --format sarif -- "${paths[@]:-.}") || [[ -n $log ]]
  mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")"
  printf '%s\n' "$log" >"$INPUT_SARIF_FILE"
fi
"${validate[@]}" --format github -- "${paths[@]:-.}"
