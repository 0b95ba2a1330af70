"""Runs both checks on small source trees, with the project's own table."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import check_portable

HERE = Path(__file__).resolve().parent


def check(files: dict[str, str], table: Path = HERE.parents[1] / ".layers") -> tuple[int, str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            file = Path(folder, "src", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        done = subprocess.run([sys.executable, str(HERE / "check_layers.py"), str(table), "src"], cwd=folder,
                              stderr=subprocess.PIPE, encoding="utf-8")
    return done.returncode, done.stderr.strip()


def check_include(folder: str, header: str) -> tuple[int, str]:
    return check({f"{folder}/user.cpp": f'#include <vector>\n#include "{header}"\n', header: ""})


class Layers(unittest.TestCase):
    def test_own_and_lower_layers_pass(self) -> None:
        for folder, header in [("model/engine", "model/guard/a.hpp"), ("store", "store/read/a.hpp"),
                               ("runtime/api", "model/engine/engine.hpp"), ("format", "model/spec/a.hpp"),
                               ("cli/views", "lab/audit/a.hpp"), ("cli", "cli/output/a.hpp")]:
            with self.subTest(folder=folder):
                self.assertEqual(check_include(folder, header), (0, ""))

    def test_a_higher_layer_is_refused(self) -> None:
        for folder, header in [("model/pricing", "model/state/a.hpp"), ("model/engine", "format/a.hpp"),
                               ("runtime", "cluster/a.hpp"), ("lua", "lab/odds/a.hpp"),
                               ("cli/output", "cli/inputs/a.hpp")]:
            with self.subTest(folder=folder):
                fault = f"src/{folder}/user.cpp:2: {folder} may not include {header}, which is in a higher layer"
                self.assertEqual(check_include(folder, header), (1, fault))

    def test_the_inside_of_the_model_is_refused(self) -> None:
        for header in ["model/engine/state.hpp", "model/rules/a.hpp"]:
            with self.subTest(header=header):
                fault = f"src/lab/audit/user.cpp:2: lab may not include {header}, which is private to model"
                self.assertEqual(check_include("lab/audit", header), (1, fault))

    def test_any_spelling_and_any_kind_of_source_is_seen(self) -> None:
        for name, line in [("a.hpp", '#include "../store/b.hpp"'), ("a.c", "#include <store/b.hpp>"),
                           ("a.cpp.in", '  #  include"store/b.hpp"  // why')]:
            with self.subTest(line=line):
                fault = f"src/format/{name}:1: format may not include store/b.hpp, which is in a higher layer"
                self.assertEqual(check({f"format/{name}": line, "store/b.hpp": ""}), (1, fault))

    def test_a_new_folder_needs_a_row(self) -> None:
        self.assertEqual(check({"model/new/a.hpp": ""}),
                         (1, "src/model/new/a.hpp: its folder has no row in the table of layers"))

    def test_a_short_row_is_named(self) -> None:
        with tempfile.NamedTemporaryFile("w") as table:
            print("# a comment\nstore", file=table, flush=True)
            self.assertEqual(check({"store/a.hpp": ""}, Path(table.name)),
                             (1, f"{table.name}:2: store needs a second column: all, none or names of files"))


class Portable(unittest.TestCase):
    def faults(self, name: str, line: str) -> int:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).parent.mkdir(parents=True)
            Path(folder, name).write_text(line)
            return len(list(check_portable.faults(Path(folder))))

    def test_only_the_system_folder_may_be_particular(self) -> None:
        for line in ["#ifdef _WIN32", "# if defined(__x86_64__)", "#if LUA_VERSION_NUM > 501 && _WIN32",
                     "#include <unistd.h>", "#include <sys/stat.h>", "#include <boost/asio/local/a.hpp>",
                     '#include "system/linux/a.hpp"', "using Wide = __int128;",
                     "__builtin_prefetch(at);", 'std::fopen(name, "r");', "path.string();"]:
            with self.subTest(line=line):
                self.assertEqual((self.faults("store/a.cpp", line), self.faults("system/linux/a.cpp", line)), (1, 0))

    def test_standard_code_and_libraries_pass(self) -> None:
        for line in ["#include <string.h>", "#include <sqlite3.h>", "#include <vector>", "#if LUA_VERSION_NUM > 501"]:
            with self.subTest(line=line):
                self.assertEqual(self.faults("lua/a.c", line), 0)


if __name__ == "__main__":
    unittest.main()
