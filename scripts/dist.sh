#!/usr/bin/env bash
# Builds a static binary for each platform, and lists their checksums in SHA256SUMS.
# usage: dist.sh DIRECTORY VERSION OS/ARCH...
set -euo pipefail

directory=$1 version=$2
shift 2
mkdir -p "$directory"
rm -f "$directory"/cldoctor-* "$directory/SHA256SUMS"
for platform in "$@"; do
  os=${platform%/*} arch=${platform#*/}
  file=$directory/cldoctor-$os-$arch$(GOOS=$os go env GOEXE)
  echo "$file"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -o "$file" \
    -ldflags "-s -w -X github.com/cldoctor/cldoctor.version=$version" ./cmd/cldoctor
done
cd "$directory"
if command -v sha256sum >/dev/null; then
  sha256sum cldoctor-* >SHA256SUMS
else
  shasum -a 256 cldoctor-* >SHA256SUMS # macOS
fi
