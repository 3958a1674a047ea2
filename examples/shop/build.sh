#!/usr/bin/env bash
# Builds the example's jars from src/, into the given directory or else this one. Needs JDK 17 or later.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
out=${1:-$here}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# compile NAME [CLASSPATH]
compile() {
  find "$here/src/$1" -name '*.java' -exec javac -Xlint:all -Werror --release 11 -cp "${2:-$work}" -d "$work/$1" {} +
}

# describe NAME ARTIFACT VERSION adds the coordinates that Maven would.
describe() {
  mkdir -p "$work/$1/META-INF/maven/com.example/$2"
  printf 'groupId=com.example\nartifactId=%s\nversion=%s\n' "$2" "$3" >"$work/$1/META-INF/maven/com.example/$2/pom.properties"
}

# pack JAR ARGUMENT...
pack() {
  jar --create --date 2026-01-01T00:00:00Z --file "$out/$1" "${@:2}"
}

compile money-1.0
compile money-2.0
compile invoice "$work/money-1.0"
compile shop "$work/money-2.0:$work/invoice"
describe money-1.0 money 1.0
describe money-2.0 money 2.0
describe invoice invoice-all 3.1
cp -R "$work/money-1.0/." "$work/invoice"
echo 'Class-Path: lib/invoice-all-3.1.jar lib/money-2.0.jar' >"$work/manifest"

mkdir -p "$out/lib"
pack lib/money-2.0.jar -C "$work/money-2.0" .
pack lib/invoice-all-3.1.jar -C "$work/invoice" .
pack shop.jar --main-class com.example.shop.Main --manifest "$work/manifest" -C "$work/shop" .
