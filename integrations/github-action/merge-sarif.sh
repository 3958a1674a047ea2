#!/usr/bin/env bash
# Joins the logs of a build's modules into one run, as GitHub takes at most 20 runs and 25,000 results.
# It writes nothing unless every scan was complete: a part would close the alerts of the rest.
# usage: merge-sarif.sh OUTPUT LOG...
set -euo pipefail

output=$1
shift
merged=$(jq --slurp --compact-output '
  [.[].runs[]] as $runs
  | select($runs != [] and all($runs[].invocations[]; .executionSuccessful))
  | .[0]
  | .runs = [$runs[0] | del(.automationDetails)
      | .results = ([$runs[].results[]] | sort_by({error: 0, warning: 1, note: 2}[.level]) | .[:25000])]
' "$@" </dev/null)
if [[ -n $merged ]]; then
  printf '%s\n' "$merged" >"$output"
fi
