"""Lists each #include that the table of layers forbids: check_layers.py TABLE SOURCE_FOLDER"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')
SOURCE_SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".inc"}


class Layer(NamedTuple):
    row: int
    folder: Path
    public: list[str]


def read_layers(table: Path) -> list[Layer]:
    layers = []
    for row, line in enumerate(table.read_text(encoding="utf-8").splitlines(), 1):
        words = line.partition("#")[0].split()
        if len(words) == 1:
            sys.exit(f"{table}:{row}: {words[0]} needs a second column: all, none or names of files")
        if words:
            layers.append(Layer(row, Path(words[0]), words[1:]))
    return layers


def layer_of(file: Path, layers: list[Layer]) -> Layer | None:
    around = [layer for layer in layers if file.is_relative_to(layer.folder)]
    return max(around, key=lambda layer: len(layer.folder.parts)) if around else None


def includes(file: Path, root: Path) -> Iterator[tuple[int, Path]]:
    """Each line that includes a file under `root`, and that file, looked up as the compiler does."""
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        if match := INCLUDE.match(line):
            folders = [file.parent, root] if match[1] == '"' else [root]
            found = [(folder / match[2]).resolve() for folder in folders if (folder / match[2]).is_file()]
            if found and found[0].is_relative_to(root.resolve()):
                yield number, found[0].relative_to(root.resolve())


def faults(layers: list[Layer], root: Path) -> Iterator[str]:
    for file in sorted(root.rglob("*")):
        if SOURCE_SUFFIXES.isdisjoint(file.suffixes) or file.name.startswith("."):
            continue
        own = layer_of(file.relative_to(root), layers)
        if own is None:
            yield f"{file}: its folder has no row in the table of layers"
            continue
        for number, header in includes(file, root):
            other = layer_of(header, layers)
            if other is None:
                continue  # reported as a file of its own
            is_public = other.public == ["all"] or str(header.relative_to(other.folder)) in other.public
            if other.row > own.row:
                yield f"{file}:{number}: {own.folder} may not include {header}, which is in a higher layer"
            elif not is_public and own.folder.parts[0] != header.parts[0]:
                yield f"{file}:{number}: {own.folder} may not include {header}, which is private to {header.parts[0]}"


if __name__ == "__main__":
    if len(sys.argv) != 3 or not Path(sys.argv[2]).is_dir():
        sys.exit(__doc__)
    sys.exit("\n".join(faults(read_layers(Path(sys.argv[1])), Path(sys.argv[2]))) or 0)
