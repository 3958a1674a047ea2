#!/usr/bin/env bash
# Runs the check with annotations and a job summary, and ends with cldoctor's exit status.
set -euo pipefail

reports=$(mktemp -d "$RUNNER_TEMP/cldoctor-XXXXXX")
command=(
  cldoctor check --format=github "--fail-on=$INPUT_FAIL_ON"
  "--output=sarif=$reports/report.sarif" "--output=html=$reports/report.html"
  "--output=json=$reports/report.json" "--output=markdown=$reports/report.md"
)
while read -r line; do
  line=${line%$'\r'}
  [[ -z $line ]] || command+=("$line")
done <<<"$INPUT_ARGUMENTS"$'\n--\n'"$INPUT_PATHS"

status=0
"${command[@]}" || status=$?
echo "reports=$reports" >>"$GITHUB_OUTPUT"
if [[ -f $reports/report.md ]]; then
  cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"
fi
# The log of an incomplete scan would close the alerts of whatever could not be read.
if ((status <= 1)); then
  echo "sarif=$reports/report.sarif" >>"$GITHUB_OUTPUT"
fi
exit "$status"
