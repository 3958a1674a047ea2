#!/usr/bin/env bash
# Runs every fuzz target in turn, and fails at the end if any of them did.
# usage: fuzz.sh DURATION [PACKAGE...]
set -euo pipefail

duration=$1
shift
# go test prints a package's targets, then "ok" and the package's name.
targets=$(go test -list '^Fuzz' "${@:-./...}" |
  awk '/^Fuzz/ { names[n++] = $1 } $1 == "ok" { for (i = 0; i < n; i++) print $2, names[i]; n = 0 }')
if [[ -z $targets ]]; then
  echo "no fuzz target found" >&2
  exit 1
fi

failed=()
while read -r package target; do
  echo "== $package $target"
  go test -run '^$' -fuzz "^$target\$" -fuzztime "$duration" "$package" </dev/null || failed+=("$package.$target")
done <<<"$targets"
if ((${#failed[@]} > 0)); then
  echo "failed: ${failed[*]}" >&2
  exit 1
fi
