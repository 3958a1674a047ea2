#!/usr/bin/env bash
# Installs the Maven and Gradle plugins in the local Maven repository, each with the binary as an artifact.
# GOOS and GOARCH choose its platform. MVN and GRADLE name the tools; one that is absent is passed over.
# usage: install-plugins.sh [ARGUMENT FOR BOTH TOOLS]...
set -euo pipefail
cd "$(dirname "$0")/.."

mvn=${MVN-mvn} gradle=${GRADLE-gradle}
if ! command -v "$mvn" >/dev/null && ! command -v "$gradle" >/dev/null; then
  echo "Neither Maven nor Gradle was found. Put one on the PATH, or name it in MVN or GRADLE." >&2
  exit 1
fi

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
binary=$staging/cldoctor.exe platform=$(go env GOOS)-$(go env GOARCH)
CGO_ENABLED=0 go build -ldflags "-s -w" -o "$binary" ./cmd/cldoctor

if command -v "$mvn" >/dev/null; then
  "$mvn" --batch-mode --quiet --file integrations/maven-plugin "-Dbinary.file=$binary" "-Dbinary.platform=$platform" "$@" install
  echo "Installed the Maven plugin for $platform."
else
  echo "Left out the Maven plugin: mvn was not found." >&2
fi
if command -v "$gradle" >/dev/null; then
  "$gradle" --no-daemon --quiet --project-dir integrations/gradle-plugin "-Pbinary.file=$binary" "-Pbinary.platform=$platform" "$@" publishToMavenLocal
  echo "Installed the Gradle plugin for $platform."
else
  echo "Left out the Gradle plugin: gradle was not found." >&2
fi
