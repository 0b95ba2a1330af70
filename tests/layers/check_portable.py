"""Lists what is particular to a system or a compiler outside system/: check_portable.py SOURCE_FOLDER"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from check_layers import SOURCE_SUFFIXES

# The cluster runs only on Linux.
EXEMPT = {"system", "cluster"}
C_HEADERS = "assert|ctype|errno|float|inttypes|limits|math|stdarg|stdbool|stddef|stdint|stdio|stdlib|string"
LIBRARY_HEADERS = r"csv|lauxlib|lua|nlopt|sqlite3|yaml|(cctz|ducat|spdlog|toml\+\+)/.*"
RULES = [
    (r"^\s*#\s*(el)?if(?! LUA_VERSION_NUM [<=>]+ \d+$)", "conditional compilation"),
    (rf"^\s*#\s*include\s*<(?!({C_HEADERS}|{LIBRARY_HEADERS})\.h>).*\.h>", "a system's header"),
    (r"^\s*#\s*include\s*<boost/asio/(local|posix|windows)/", "a system's part of Asio"),
    (r'^\s*#\s*include\s*"system/(linux|windows)/', "one system's file"),
    (r"\b(__builtin_|__atomic_|__int128|__attribute__|__declspec|asm\b)", "a compiler's extension"),
    (r"\b(fopen|tmpfile)\(|\.(generic_)?string\(\)", "a file's name that may not be UTF-8"),
]


def faults(root: Path) -> Iterator[str]:
    for file in sorted(root.rglob("*")):
        if SOURCE_SUFFIXES.isdisjoint(file.suffixes) or file.relative_to(root).parts[0] in EXEMPT:
            continue
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            for pattern, what in RULES:
                if re.search(pattern, line):
                    yield f"{file}:{number}: {what} belongs in system/"


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or 0)
