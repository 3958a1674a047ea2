#!/usr/bin/env bash
# Packs a static binary and its licences for each platform, and lists the archives' checksums in SHA256SUMS.
# usage: dist.sh DIRECTORY VERSION OS/ARCH...
set -euo pipefail

directory=$1 version=$2
shift 2
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
export CGO_ENABLED=0 COPYFILE_DISABLE=1 # the second keeps macOS's tar from adding files

# copy_licences SOURCE TARGET fails if a module has none.
copy_licences() {
  mkdir -p "$2"
  find "$1/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \) \
    ! -name '*.go' -exec install -m 644 {} "$2" \;
  if [[ -z $(ls "$2") ]]; then
    echo "$1 has no licence file" >&2
    return 1
  fi
}

mkdir -p "$directory"
for platform in "$@"; do
  export GOOS=${platform%/*} GOARCH=${platform#*/}
  name=cldoctor-$GOOS-$GOARCH
  echo "$directory/$name.tar.gz"
  go build -trimpath -o "$staging/$name/" -ldflags "-s -w -X github.com/cldoctor/cldoctor.version=$version" ./cmd/cldoctor
  cp LICENSE NOTICE "$staging/$name"
  copy_licences "$(go env GOROOT)" "$staging/$name/licenses/go"
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/cldoctor | sort -u |
    while read -r module source; do
      copy_licences "$source" "$staging/$name/licenses/$module"
    done
  tar -czf "$staging/$name.tar.gz" -C "$staging" "$name"
done

sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256) # macOS
(cd "$staging" && "${sum[@]}" -- *.tar.gz >SHA256SUMS)
mv "$staging"/*.tar.gz "$staging/SHA256SUMS" "$directory"
