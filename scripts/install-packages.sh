#!/usr/bin/env bash
# Installs the Debian packages that are missing.
# usage: install-packages.sh [COMMAND=]PACKAGE...
# A package is not needed if its COMMAND is on the PATH, wherever it came from.
set -euo pipefail

missing=()
for wanted in "$@"; do
  package=${wanted#*=}
  if [[ $wanted == *=* ]]; then
    command -v "${wanted%%=*}" >/dev/null || missing+=("$package")
  elif [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
    missing+=("$package")
  fi
done
if ((${#missing[@]} == 0)); then
  exit 0
fi
if ! command -v apt-get >/dev/null; then
  echo "These Debian packages are needed, and this system has no apt-get: ${missing[*]}" >&2
  exit 1
fi

apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --option DPkg::Lock::Timeout=600)
if ((EUID != 0)); then
  apt=(sudo "${apt[@]}")
fi
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
