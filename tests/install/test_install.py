"""Installs the build, moves the prefix, and uses every part of it from there."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from command_test import SAMPLE, main

BUILD = Path(os.environ["BUILD_DIR"])
CXX_PROJECT = Path(__file__).with_name("cxx")
FOUND_THE_SHIFT = "disparity at the centre: 12\n"


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.run_("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved prefix")
        cls.libdir = cls.prefix / os.environ["LIBDIR"]
        cls.stereo = cls.prefix / "bin/stereo"
        cls.examples = cls.prefix / "share/doc/stereo/examples"
        cls.version = cls.run_(cls.stereo, "--version")

    @classmethod
    def run_(cls, *command, **environment):
        """All that the command prints. It must succeed."""
        done = subprocess.run(
            command,
            cwd=cls.folder,
            env={**os.environ, **environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode:
            raise AssertionError(f"{command} failed:\n{done.stdout}")
        return done.stdout

    def build_with_cmake(self, source):
        build = self.folder / source.name
        self.run_("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run_("cmake", "--build", build)
        return build

    def build_with_pkg_config_and_run(self, compiler, source):
        query = "pkg-config", "--cflags", "--libs", "stereo"
        flags = shlex.split(self.run_(*query, PKG_CONFIG_PATH=self.libdir / "pkgconfig"))
        self.run_(compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", source, *flags)
        return self.run_("./a.out", LD_LIBRARY_PATH=self.libdir)

    def complete(self, *words):
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _stereo "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
        completion = self.prefix / "share/bash-completion/completions/stereo"
        return set(self.run_("bash", "-c", script, completion, self.stereo, *words).split())

    def options_of(self, *command):
        return set(re.findall(r"(?m)^  (--\S+)", self.run_(self.stereo, *command, "--help")))

    def commands(self):
        return re.findall(r"(?m)^  stereo (\w+) \[options\]", self.run_(self.stereo, "--help"))

    def test_the_main_job_runs(self):
        self.run_(self.stereo, SAMPLE / "left.png", SAMPLE / "right.png", "out.png")
        self.assertGreater((self.folder / "out.png").stat().st_size, 1000)

    def test_no_file_names_the_checkout(self):
        for path in [*self.libdir.glob("cmake/*/*"), *self.libdir.glob("pkgconfig/*")]:
            self.assertNotIn(str(SAMPLE.parent), path.read_text())
        for path in self.stereo, self.libdir / "libstereo.so":
            self.assertNotRegex(self.run_("readelf", "-d", path), "RPATH|RUNPATH")

    def test_the_library_exports_the_api_alone_and_links_no_codec(self):
        headers = "".join(path.read_text() for path in self.prefix.glob("include/stereo/*.h"))
        library = self.libdir / "libstereo.so"
        self.assertCountEqual(
            self.run_("nm", "-D", "--defined-only", "--format=just-symbols", library).split(),
            re.findall(r"(?m)^STEREO_API [^(]*?(\w+)\(", headers),
        )
        dynamic = self.run_("readelf", "-d", library)
        self.assertIn("soname: [libstereo.so.0]", dynamic)
        needed = re.findall(r"Shared library: \[lib(\w+)", dynamic)
        self.assertLessEqual(set(needed), {"OpenCL", "c", "m", "pthread"})

    def test_c_through_find_package(self):
        build = self.build_with_cmake(self.examples)
        self.assertEqual(self.run_(build / "match_pair"), FOUND_THE_SHIFT)
        self.assertIn(FOUND_THE_SHIFT, self.run_(build / "opencl_buffers"))

    def test_cxx_through_find_package(self):
        self.assertEqual(self.run_(self.build_with_cmake(CXX_PROJECT) / "from_cxx"), self.version)

    def test_c_and_cxx_through_pkg_config(self):
        run = self.build_with_pkg_config_and_run
        self.assertEqual(run("cc", self.examples / "match_pair.c"), FOUND_THE_SHIFT)
        self.assertEqual(run("c++", CXX_PROJECT / "from_cxx.cpp"), self.version)

    def test_numpy_through_ctypes(self):
        example = self.examples / "match_numpy.py"
        printed = self.run_(sys.executable, example, LD_LIBRARY_PATH=self.libdir)
        self.assertEqual(printed, FOUND_THE_SHIFT)

    def test_the_manual_is_clean_and_has_every_command_and_option(self):
        page = self.prefix / "share/man/man1/stereo.1"
        self.assertEqual(self.run_("groff", "-man", "-ww", "-Tascii", "-z", page), "")
        text = self.run_("groff", "-man", "-Tascii", "-P-cbou", page)
        self.assertIn("bench", self.commands())
        for command in self.commands():
            self.assertIn(f"stereo {command} [options]", text)
            for option in self.options_of() | self.options_of(command):
                self.assertRegex(text, rf"(?m)^ +{option}\s")

    def test_completion(self):
        self.assertLessEqual(set(self.commands()), self.complete(""))
        self.assertEqual(self.complete("--"), self.options_of())
        self.assertEqual(self.complete("devices", "-"), {"--help", "--json", "--version"})
        self.assertEqual(self.complete("bench", "--si"), {"--size"})
        self.assertEqual(self.complete("--backend", "r"), {"reference"})
        self.assertEqual(self.complete("--subpixel", "=", "o"), {"on", "off"})
        self.assertEqual(self.complete("--disparities", ""), {"auto"})
        self.assertEqual(self.complete("--preview", ""), set())

    def test_the_deb_has_the_files_and_names_what_they_link(self):
        self.run_("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("stereo_*.deb")
        depends = self.run_("dpkg-deb", "--field", package, "Depends")
        for name in "libc6", "libopencl", "libpng", "libjpeg", "libstb":
            self.assertIn(name, depends)
        self.assertNotIn("-dev", depends)
        contents = self.run_("dpkg-deb", "--contents", package)
        for path in self.prefix.rglob("*"):
            self.assertIn(f"./usr/{path.relative_to(self.prefix)}", contents)


if __name__ == "__main__":
    main()
