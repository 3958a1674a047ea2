#!/usr/bin/env bash
# Prints how many of the product's statements the Go-only tests execute, and
# fails below 85% in all or 75% in a package of over 200 statements.
# usage: cover.sh PROFILE
set -euo pipefail

profile=$1
mkdir -p "$(dirname "$profile")"
module=$(go list -m)
product=$(go list ./... | grep -vE "^$module/(test|examples|internal/testkit|internal/platform/gen)(/|$)" | paste -sd,)
go test -coverpkg="$product" -coverprofile="$profile" ./... | sed 's/[[:space:]]*coverage: .*//'

# Each test binary lists every block; one that any of them executed is covered.
awk -v module="$module/" '
  NR > 1 { size[$1] = $2; if ($3 > 0) executed[$1] = 1 }
  END {
    for (block in size) {
      name = substr(block, length(module) + 1)
      if (!sub(/\/[^\/]*$/, "", name)) name = "."
      total[name] += size[block]; all += size[block]
      if (block in executed) { covered[name] += size[block]; allCovered += size[block] }
    }
    for (name in total) {
      low = total[name] > 200 && covered[name] < 0.75 * total[name]
      failed += low
      printf "%-32s %5.1f%% of %5d%s\n", name, 100 * covered[name] / total[name], total[name], low ? "  below 75%" : "" | "sort"
    }
    close("sort")
    low = allCovered < 0.85 * all
    printf "%-32s %5.1f%% of %5d%s\n", "in all", 100 * allCovered / all, all, low ? "  below 85%" : ""
    exit failed + low > 0
  }' "$profile"
