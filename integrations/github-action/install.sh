#!/usr/bin/env bash
# Builds cldoctor from the checkout that holds this action, and puts it on the PATH of later steps.
set -euo pipefail

bin=$RUNNER_TEMP/cldoctor-bin
# The runner's copy of an action is no git repository, though it may lie inside one.
CGO_ENABLED=0 GOWORK=off go build -C "$GITHUB_ACTION_PATH/../.." -buildvcs=false -o "$bin/" ./cmd/cldoctor
echo "$bin" >>"$GITHUB_PATH"
