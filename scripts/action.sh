#!/usr/bin/env bash
# The step of action.yml. Its inputs come as variables, so that none is ever read as shell.
set -euo pipefail

pawl=(node "$(dirname "$0")/from-source.mjs")
validate=("${pawl[@]}" validate)
check=("${pawl[@]}" check --all --format github)

# is_true NAME VALUE
is_true() {
  case $2 in
    true | True | TRUE) return 0 ;;
    false | False | FALSE) return 1 ;;
    *)
      echo "::error::The input \"$1\" must be true or false."
      exit 2
      ;;
  esac
}

if is_true strict "$INPUT_STRICT"; then validate+=(--strict); fi
if is_true clean "$INPUT_CLEAN"; then check+=(--clean); fi
if [[ -n $INPUT_BASE ]]; then check+=("--base=$INPUT_BASE"); fi
if ! is_true check "$INPUT_CHECK" && { [[ -n $INPUT_BASE ]] || is_true clean "$INPUT_CLEAN"; }; then
  echo '::error::The inputs "base" and "clean" need "check: true".'
  exit 2
fi
if ! is_true run "$INPUT_RUN" && { [[ -n $INPUT_INPUTS$INPUT_ID$INPUT_REMOTE ]] || is_true take-over "$INPUT_TAKE_OVER"; }; then
  echo '::error::The inputs "inputs", "id", "remote" and "take-over" need "run: true".'
  exit 2
fi

paths=()
while read -r path; do
  if [[ -n $path ]]; then paths+=("$path"); fi
done <<<"${INPUT_PATHS//$'\r'/}"
if is_true run "$INPUT_RUN" && { ((${#paths[@]} > 1)) || is_true check "$INPUT_CHECK"; }; then
  echo '::error::With "run: true", give one path, and leave out "check".'
  exit 2
fi

if [[ -n $INPUT_SARIF_FILE ]]; then
  # Findings fail the step below. With no log there is no file, so that none is uploaded.
  log=$("${validate[@]}" --format sarif -- "${paths[@]:-.}") || [[ -n $log ]]
  mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")"
  printf '%s\n' "$log" >"$INPUT_SARIF_FILE"
fi
"${validate[@]}" --format github -- "${paths[@]:-.}"

if is_true check "$INPUT_CHECK"; then
  status=0
  for path in "${paths[@]:-.}"; do "${check[@]}" -- "$path" || status=$?; done
  exit "$status"
fi

if is_true run "$INPUT_RUN"; then
  flags=()
  while IFS= read -r input; do
    if [[ -n $input ]]; then flags+=("--input=$input"); fi
  done <<<"${INPUT_INPUTS//$'\r'/}"
  if [[ -n $INPUT_ID ]]; then flags+=("--id=$INPUT_ID"); fi
  if is_true take-over "$INPUT_TAKE_OVER"; then flags+=(--take-over); fi
  if [[ -n $INPUT_REMOTE ]]; then export PAWL_REMOTE=$INPUT_REMOTE; fi
  # The runner signals only the step's own process when the job times out.
  exec node "$(dirname "$0")/action-run.mjs" ${flags[@]+"${flags[@]}"} -- "${paths[0]:-.}"
fi
