#!/usr/bin/env bash
# usage: debian-source.sh PACKAGE FOLDER
# Unpacks the upstream source of a Debian package into FOLDER, unless FOLDER is already there.
# It asks the mirrors that apt uses, needs no root, and leaves apt's own state alone.
set -euo pipefail
(($# == 2)) || { echo "usage: $0 PACKAGE FOLDER" >&2 && exit 2; }
package=$1
folder=$(realpath -m "$2")
[[ ! -d $folder ]] || exit 0

mkdir -p "$(dirname "$folder")"
work=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p parts lists/partial cache unpacked
# shellcheck disable=SC2016 # apt fills these in
apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
  sort -u >sources.list
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts"
  -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
"${apt[@]}" update
"${apt[@]}" source --download-only --tar-only "$package" >/dev/null
for tarball in ./*.orig.tar.*; do
  [[ $tarball == *.asc ]] || tar -xf "$tarball" -C unpacked --strip-components=1 --no-same-owner
done
mv unpacked "$folder"
