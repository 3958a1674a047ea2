#!/usr/bin/env bash
# Runs the real tools for the tests that replay them, and rewrites their recordings.
# usage: record.sh [DIRECTORY...]
set -euo pipefail

if (($# == 0)); then
  mapfile -t directories < <(git grep --untracked -l 'recording\.Start(' '*_test.go' | xargs dirname | sort -u)
  set -- "${directories[@]}"
fi
status=0
for directory in "$@"; do
  tests=$(go test -list '^Test' "./$directory" | grep '^Test' | paste -sd'|')
  CLDOCTOR_RECORD=1 go test -tags oracle -count=1 -run "^($tests)\$" "./$directory" || status=1
  for file in "$directory"/testdata/recordings/*; do
    [[ $(basename "$file") =~ ^($tests)[-.] ]] || rm -f "$file"
  done
done
exit "$status"
