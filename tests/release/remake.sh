#!/usr/bin/env bash
# remake.sh SOURCE BUILD: writes databases.tar.xz and expected/ with a checkout of commit d5aa311 and its build
# (`./dev build`). They stand for what users have on disk, so never remake them with later code.
set -euo pipefail
release=$(realpath "$1")
build=$(realpath "$2")
here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

c++ -std=c++17 -I"$release/include" "$here"/play/*.cpp -L"$build/src" -Wl,-rpath,"$build/src" -lducat -o play
cp "$here"/inputs/* .
sed 's/^\[economy\]$/&\nretention = "3d"/' second.toml >pruned.toml
mkdir made

cat beginning.script tail.script <(echo close) | ./play made/closed.db >history
cat beginning.script pruning.script tail.script <(echo close) | ./play made/pruned.db >>history
cat beginning.script tail.script <(echo kill) | ./play made/killed.db || (($? == 137))
if grep '=> !' history; then exit 1; fi
rm made/killed.db-socket
tar --sort=name --owner=0 --group=0 --mtime=2026-01-05 -C made -cJf "$here/databases.tar.xz" .

require() {
  [[ $(sqlite3 -readonly "made/$1.db" "SELECT $2 FROM state") == 1 ]] || { echo "$1 fails: $2" >&2 && exit 1; }
}
require closed '(SELECT max(event) FROM checkpoints WHERE parent > 0) = last_event'
require killed '(SELECT max(event) FROM checkpoints WHERE parent > 0) < last_event - 20'
require killed '(SELECT max(event) FROM checkpoints) < last_event - 20'
require pruned 'base_event > 40 AND (SELECT min(event) FROM trades) > base_event'

for name_and_day in closed:2 killed:2 pruned:8; do
  name=${name_and_day%:*}
  while read -ra words; do
    echo "\$ ${words[*]}"
    [[ ${words[0]} == export ]] || words+=(--json)
    "$build/ducat" "${words[@]}" --db "made/$name.db"
  done <commands.txt >"$here/expected/$name.commands"
  sed "s/DAY/${name_and_day#*:}/" questions.script | ./play "made/$name.db" >"$here/expected/$name.answers"
done
