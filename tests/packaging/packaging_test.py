"""Builds and runs the example shops outside the checkout, by every route: packaging_test.py BUILD_FOLDER"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE, BUILD = Path(__file__).resolve().parents[2], Path(sys.argv[1]).resolve()
SHOPS = SOURCE / "integration/shops"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
LIBRARY_DEPENDENCIES = ["Boost", "SQLite3", "spdlog", "tomlplusplus", "nlohmann_json"]
OTHER_DEPENDENCIES = ["CLI11", "doctest", "PkgConfig", "benchmark"]


def run(*command: str | Path, cwd: Path | None = None, **environment: str | Path) -> str:
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                          env=os.environ | {key: str(value) for key, value in environment.items()})
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-8000:]}"
    return done.stdout


def check_shop(*command: str | Path, **environment: str | Path) -> None:
    run(sys.executable, SOURCE / "tests/hosts/check_shop.py", *command, cwd=None, **environment)


def without(packages: list[str]) -> list[str]:
    return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in packages]


def boost_1_81() -> Path:
    """Debian's package conflicts with the default Boost, so it is unpacked into the build folder, once."""
    folder = BUILD / "boost-1.81"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=BUILD) as download:
            run("apt-get", "download", "libboost1.81-dev", cwd=Path(download))
            run("dpkg", "-x", next(Path(download).glob("*.deb")), Path(download, "files"))
            Path(download, "files").rename(folder)
    return folder / "usr/include"


class InScratch(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.project, self.built = self.scratch / "shop", self.scratch / "build"
        shutil.copytree(SHOPS / "cpp", self.project)

    def build_shop(self, *options: str) -> None:
        run("cmake", "-S", self.project, "-B", self.built, "-G", "Ninja", *options)
        run("cmake", "--build", self.built, "--parallel", "2")
        check_shop(self.built / "shop")


class Installed(InScratch):
    prefix: Path
    libraries: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("cmake", "--install", BUILD, "--prefix", folder / "first")
        cls.prefix = (folder / "first").rename(folder / "moved")
        cls.libraries = next(cls.prefix.glob("**/libducat.a")).parent

    def pkg_config(self, *options: str) -> list[str]:
        return run("pkg-config", *options, "ducat", PKG_CONFIG_PATH=self.libraries / "pkgconfig").split()

    def test_find_package_needs_no_other_package(self) -> None:
        self.build_shop(f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCMAKE_CXX_COMPILER=clang++",
                        "-DCMAKE_CXX_FLAGS=-fno-exceptions", *without(LIBRARY_DEPENDENCIES + OTHER_DEPENDENCIES))
        self.assertIn("[libducat.so.0]", run("readelf", "-d", self.built / "shop"))

    def test_find_package_static(self) -> None:
        lists = self.project / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace("REQUIRED", "REQUIRED COMPONENTS static")
                         .replace("ducat::ducat", "ducat::static"))
        self.build_shop(f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertNotIn("libducat", run("readelf", "-d", self.built / "shop"))

    def test_pkg_config_from_c99(self) -> None:
        shop = self.scratch / "c-shop"
        source = [str(SHOPS / "c/shop.c"), "-std=c99", *STRICT, "-o", str(shop), *self.pkg_config("--cflags")]
        run("gcc", *source, *self.pkg_config("--libs"))
        check_shop(shop, LD_LIBRARY_PATH=self.libraries)
        static = [flag.replace("-lducat", "-l:libducat.a") for flag in self.pkg_config("--libs", "--static")]
        run("clang", *source, *static)
        check_shop(shop)

    def test_headers_stand_alone(self) -> None:
        for compiler in ("g++", "clang++"):
            for header in (self.prefix / "include/ducat").iterdir():
                source = self.scratch / "header.cpp"
                source.write_text(f"#include <ducat/{header.name}>\n")
                standard = "-std=c++11" if header.suffix == ".h" else "-std=c++17"
                included = run(compiler, standard, *STRICT, "-fno-exceptions", "-fsyntax-only", "-H", source,
                               *self.pkg_config("--cflags"))
                if header.name != "asio.hpp":
                    self.assertNotRegex(included, "boost|spdlog|/fmt/|sqlite|toml|nlohmann")

    def test_exports(self) -> None:
        def exports(library: Path) -> set[str]:
            listed = run("nm", "--dynamic", "--defined-only", "--demangle", "--format=just-symbols", library)
            return {re.split(r"[(@\[]", line)[0] for line in listed.splitlines()} - {"DUCAT_0"}

        symbols = exports(self.libraries / "libducat.so")
        header = (self.prefix / "include/ducat/ducat.h").read_text()
        c_functions = set(re.findall(r"^DUCAT_C_API [^(]*?(\w+)\(", header, re.MULTILINE))
        self.assertEqual({name for name in symbols if not name.startswith("ducat::")}, c_functions)
        for name in symbols - c_functions:
            self.assertRegex(name, r"^ducat::(Economy::|Error::|Sheet::|to_string$|version$)")
        for version, lua in (("5.1", "luajit"), ("5.4", "lua5.4")):
            self.assertEqual(exports(self.libraries / f"lua/{version}/ducat.so"), {"luaopen_ducat"})
            check_shop(lua, SHOPS / "lua/shop.lua", LUA_CPATH=self.libraries / f"lua/{version}/?.so")


class WithApt(InScratch):
    """Changes the machine, so only `./dev deb-test` runs it."""

    def apt(self, *arguments: str | Path) -> None:
        run(*([] if os.geteuid() == 0 else ["sudo"]), "apt-get", "-y", "--no-install-recommends", *arguments)

    def test_the_package_works_with_no_paths_set_and_leaves_nothing(self) -> None:
        self.assertIsNone(shutil.which("ducat"), "ducat is installed, and this test would replace and remove it")
        run("cpack", "-B", self.scratch, cwd=BUILD)
        package = next(self.scratch.glob("ducat_*.deb"))
        self.assertIn("libsqlite3-0", run("dpkg-deb", "--field", package, "Depends"))
        self.apt("install", package)
        try:
            self.assertIn(run("dpkg-deb", "--field", package, "Version").strip(), run("ducat", "--version"))
            run("ducat", "init", cwd=self.scratch)
            run("ducat", "check", "economy.toml", cwd=self.scratch)
            self.build_shop()
            self.assertRegex(run("ldd", self.built / "shop"), r"libducat\.so\.0 => (/usr)?/lib/")
            flags = run("pkg-config", "--cflags", "--libs", "ducat").split()
            run("gcc", SHOPS / "c/shop.c", "-o", self.scratch / "c-shop", *flags)
            check_shop(self.scratch / "c-shop")
            for lua in ("luajit", "lua5.4"):
                check_shop(lua, SHOPS / "lua/shop.lua")
            files = [Path(name) for name in run("dpkg", "--listfiles", "ducat").splitlines() if "ducat" in name]
        finally:
            self.apt("purge", "ducat")
        self.assertEqual([name for name in files if name.exists()], [])


class FromSource(InScratch):
    def setUp(self) -> None:
        super().setUp()
        self.checkout = self.scratch / "ducat"
        shutil.copytree(SOURCE, self.checkout, ignore=lambda folder, names: [
            name for name in names if name in (".git", "build-cross") or Path(folder, name, "CMakeCache.txt").exists()])

    def build_as_guest(self, boost: Path, *options: str) -> None:
        self.build_shop(*options, f"-DBoost_INCLUDE_DIR={boost}", "-DBoost_NO_BOOST_CMAKE=ON", "-DDUCAT_WERROR=ON",
                        "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
                        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *without(OTHER_DEPENDENCIES))
        headers = run("ninja", "-t", "deps", cwd=self.built)
        self.assertEqual(set(re.findall(r"(/.*)/boost/version\.hpp", headers)), {str(boost)})
        for entry in json.loads((self.built / "compile_commands.json").read_text()):
            self.assertRegex(entry["command"], r"/(shop|ducat_(model|system|format|store|runtime|c_api))\.dir/")
            if "/shop.dir/" in entry["command"]:
                flags = {word for word in entry["command"].split() if re.match("-(?!I)", word)}
                self.assertLessEqual(flags, {"-o", "-c", "-std=gnu++17"})
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.built / "CMakeCache.txt").read_text())
        self.assertEqual(list(self.built.glob("**/CTestTestfile.cmake")), [])
        run("cmake", "--install", self.built, "--prefix", self.scratch / "prefix")
        self.assertFalse((self.scratch / "prefix").exists())

    def test_fetch_content_with_clang_and_boost_1_81(self) -> None:
        run("git", "init", "--initial-branch=main", cwd=self.checkout)
        run("git", "add", ".", cwd=self.checkout)
        run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false",
            "commit", "-m", "Snapshot", cwd=self.checkout)
        self.build_as_guest(boost_1_81(), f"-DDUCAT_GIT_URL={self.checkout.as_uri()}", "-DCMAKE_CXX_COMPILER=clang++")

    def test_add_subdirectory_with_gcc_and_the_default_boost(self) -> None:
        self.build_as_guest(Path("/usr/include"), f"-DDUCAT_FOLDER={self.checkout}", "-DCMAKE_CXX_COMPILER=g++")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
