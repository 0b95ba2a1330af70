#!/bin/sh
# Runs a command in a fresh folder that holds the starter economy.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$(dirname "$0")/../../integration/economies/starter.toml" "$folder/economy.toml"
cd "$folder"
"$@"
