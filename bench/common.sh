#!/usr/bin/env bash
# Shared by the benchmarks. They run one job at a time, and time whole processes.

cfgsmith=${CFGSMITH:-$(dirname "$0")/../build/cfgsmith}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command with its output in $scratch/out, and sets `seconds`.
timed() {
  local start=$EPOCHREALTIME
  "$@" >"$scratch/out" 2>"$scratch/err" || (($? == 1)) || { cat "$scratch/err" >&2 && return 1; }
  seconds=$(awk -v from="$start" -v to="$EPOCHREALTIME" 'BEGIN { printf "%.3f", to - from }')
}

# Runs a command that reports on a campaign, which may have findings or untriaged failures.
reported() { "$@" >"$scratch/out" 2>"$scratch/err" || (($? == 1 || $? == 3)); }

# rate COUNT: per second of the last timed command.
rate() { awk -v count="$1" -v seconds="$seconds" 'BEGIN { printf "%.0f", count / seconds }'; }

row() { printf '| %s ' "$@" && echo '|'; }
heading() { echo && row "$@" && row "${@/*/---}"; }

graphs() { "$cfgsmith" generate --jobs 1 "$@"; }
