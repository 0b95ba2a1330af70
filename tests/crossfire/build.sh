#!/usr/bin/env bash
# usage: build.sh BUILD_FOLDER
# Builds Crossfire in BUILD_FOLDER/crossfire as docs/crossfire.md says, but so that it knows only 127.0.0.1.
set -euo pipefail
(($# == 1)) || { echo "usage: $0 BUILD_FOLDER" >&2 && exit 2; }
project=$(realpath "$(dirname "$0")/../..")
work=$(realpath "$1")/crossfire

"$project/tests/support/debian-source.sh" crossfire "$work/source"
"$project/tests/support/debian-source.sh" crossfire-maps "$work/maps"
cmake --install "$1" --prefix "$work/ducat" >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$work/ducat" -name ducat.pc)")
export PKG_CONFIG_PATH LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..

quietly() {
  "$@" >"$work/build.log" 2>&1 || { tail -n 50 "$work/build.log" >&2 && exit 1; }
}

cd "$work/source"
"$project/integration/crossfire/hook.py" .
if [[ ! -e Makefile ]]; then
  # Crossfire has no setting for its address, and its watchdog sends datagrams.
  sed -i 's/getaddrinfo(NULL/getaddrinfo("127.0.0.1"/; s/AI_ADDRCONFIG/AI_NUMERICHOST/; s/INADDR_ANY/INADDR_LOOPBACK/' socket/init.c
  sed -i '/define WATCHDOG/d' include/config.h
  grep -q 'getaddrinfo("127.0.0.1"' socket/init.c
  # Without libcurl it cannot reach a metaserver.
  quietly ./configure --without-libcurl CFLAGS="-O0 -fcommon" CPPFLAGS="$(pkg-config --cflags ducat)" \
    LIBS="$(pkg-config --libs ducat)"
fi
# The server then looks for plug-ins in the folder that it runs in.
for part in include common random_maps socket types server; do
  quietly make -C $part -j "$(nproc)" pkglibdir=/proc/self/cwd
done
headers=(-isystem include -isystem plugins/common/include -I "$project/include")
quietly gcc -shared -fPIC -fcommon "${headers[@]}" "$project/tests/crossfire/clerk.c" plugins/common/plugin_common.c \
  -o "$work/clerk.so"

# Only here are Crossfire's headers at hand.
quietly clang-tidy --quiet --config-file="$project/.clang-tidy" "$project"/{integration,tests}/crossfire/*.c -- \
  "${headers[@]}" -Wall -Wextra -Wshadow -Werror
rm -rf "$work/economy"
"$project/integration/crossfire/write_economy.py" lib/archetypes "$work/maps" "$work/economy"
