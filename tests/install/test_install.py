"""Installs the build, moves the prefix, and uses every part of it from there."""

import os
import re
import shlex
import tempfile
import unittest
from pathlib import Path

from command_test import SAMPLE, main, read_image
from tools import run

BUILD = Path(os.environ["BUILD_DIR"])
CONSUMER = Path(__file__).with_name("consumer")
IO_HEADERS = {"io.h", "score.h", "video.h"}
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
FOUND_THE_SHIFT = "disparity at the centre: 12\n"


def functions_in(headers):
    text = "".join(path.read_text() for path in headers)
    return re.findall(r"(?m)^STEREO_API [^(]*?(\w+)\(", text)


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
        cls.sample_size = "{1}x{0}\n".format(*read_image(SAMPLE / "left.png").shape)

    @classmethod
    def run_(cls, *command, **environment):
        return run(*command, cwd=cls.folder, **environment)

    def build_with_cmake(self, source):
        build = self.folder / source.name
        self.run_("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run_("cmake", "--build", build)
        return build

    def build_with_pkg_config_and_run(self, package, *compile_command):
        query = "pkg-config", "--cflags", "--libs", package
        flags = shlex.split(self.run_(*query, PKG_CONFIG_PATH=self.libdir / "pkgconfig"))
        self.run_(*compile_command, *STRICT, *flags)
        return self.run_("./a.out", SAMPLE / "left.png", LD_LIBRARY_PATH=self.libdir)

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

    def needs(self, path):
        return set(re.findall(r"Shared library: \[lib([\w-]+)", self.run_("readelf", "-d", path)))

    def test_each_library_exports_its_own_headers_alone(self):
        headers = {path.name: path for path in self.prefix.glob("include/stereo/*.h")}
        for name, own in ("stereo", headers.keys() - IO_HEADERS), ("stereo-io", IO_HEADERS):
            library = self.libdir / f"lib{name}.so"
            self.assertCountEqual(
                self.run_("nm", "-D", "--defined-only", "--format=just-symbols", library).split(),
                functions_in(headers[header] for header in own),
            )
            self.assertIn(f"soname: [lib{name}.so.0]", self.run_("readelf", "-d", library))

    def test_libstereo_links_no_codec_and_nothing_links_opencl(self):
        self.assertLessEqual(self.needs(self.libdir / "libstereo.so"), {"c", "m", "dl", "pthread"})
        for path in self.stereo, self.libdir / "libstereo-io.so":
            self.assertNotIn("OpenCL", self.needs(path))

    def test_each_header_compiles_alone_as_c_and_cxx(self):
        headers = list(self.prefix.glob("include/stereo/*.h"))
        for language in ["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]:
            self.run_(*language, *STRICT, "-fsyntax-only", f"-I{self.prefix}/include", *headers)

    def test_every_function_links_from_cxx(self):
        headers = list(self.prefix.glob("include/stereo/*.h"))
        lines = [f"#include <stereo/{path.name}>" for path in headers]
        lines += [f"auto *use_{name} = {name};" for name in functions_in(headers)]
        (self.folder / "all.cpp").write_text("\n".join([*lines, "int main() {}"]))
        self.assertEqual(self.build_with_pkg_config_and_run("stereo-io", "c++", "all.cpp"), "")

    def test_c_through_find_package(self):
        build = self.build_with_cmake(self.examples)
        self.assertEqual(self.run_(build / "match_pair"), FOUND_THE_SHIFT)
        self.assertIn(FOUND_THE_SHIFT, self.run_(build / "opencl_buffers"))

    def test_cxx_and_io_through_find_package(self):
        build = self.build_with_cmake(CONSUMER)
        self.assertEqual(self.run_(build / "from_cxx"), self.version)
        for program in "io_from_c", "io_from_cxx":
            self.assertEqual(self.run_(build / program, SAMPLE / "left.png"), self.sample_size)

    def test_c_and_cxx_through_pkg_config(self):
        use = self.build_with_pkg_config_and_run
        self.assertEqual(use("stereo", "cc", self.examples / "match_pair.c"), FOUND_THE_SHIFT)
        self.assertEqual(use("stereo", "c++", CONSUMER / "from_cxx.cpp"), self.version)
        for compiler in "cc", "c++":
            self.assertEqual(
                use("stereo-io", compiler, CONSUMER / "image_size.c"), self.sample_size
            )

    def test_the_manual_is_clean_and_has_every_command_and_option(self):
        page = self.prefix / "share/man/man1/stereo.1"
        self.assertEqual(self.run_("groff", "-man", "-ww", "-Tascii", "-z", page), "")
        text = self.run_("groff", "-man", "-Tascii", "-P-cbou", page)
        self.assertIn("bench", self.commands())
        for command in self.commands():
            self.assertIn(f"stereo {command} [options]", text)
            for option in self.options_of() | self.options_of(command):
                self.assertRegex(text, rf"(?m)^ +{option}\s")

    def test_the_bench_report_runs(self):
        self.assertIn("--chart", self.run_(self.prefix / "bin/stereo-bench-report", "--help"))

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
        for name in "libc6", "libpng", "libjpeg", "libstb":
            self.assertIn(name, depends)
        self.assertNotRegex(depends, "-dev|opencl|stereo")
        self.assertIn("libopencl", self.run_("dpkg-deb", "--field", package, "Recommends"))
        contents = self.run_("dpkg-deb", "--contents", package)
        for path in self.prefix.rglob("*"):
            self.assertIn(f"./usr/{path.relative_to(self.prefix)}", contents)


if __name__ == "__main__":
    main()
