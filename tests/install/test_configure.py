"""The build needs no more than it uses, and as a subproject leaves its parent alone."""

import re
from pathlib import Path

from command_test import CommandTest, main
from tools import ROOT, build, run

PARENT = Path(__file__).with_name("parent")


class Configure(CommandTest):
    def packages_without(self, *hidden):
        """A folder with this machine's pkg-config files, but for some."""
        folder = self.folder / "pkgconfig"
        folder.mkdir()
        for place in run("pkg-config", "--variable=pc_path", "pkg-config").strip().split(":"):
            for path in Path(place).glob("*.pc"):
                if path.stem not in hidden and not (folder / path.name).exists():
                    (folder / path.name).symlink_to(path)
        return folder

    def test_a_plain_build_needs_no_test_library(self):
        packages = self.packages_without("cmocka", "OpenCL")
        configure = "cmake", "-S", ROOT, "-B", self.folder / "build"
        printed = run(
            *configure, "-DCMAKE_DISABLE_FIND_PACKAGE_OpenCL=ON", PKG_CONFIG_LIBDIR=packages
        )
        self.assertIn("The tests are left out", printed)
        with self.assertRaisesRegex(AssertionError, "cmocka"):
            run(*configure, "-UCMAKE_DISABLE*", "-DBUILD_TESTING=ON", PKG_CONFIG_LIBDIR=packages)

    def settings(self, folder):
        """The build type, and what CPack is told, but for the folder's name."""
        cache = (folder / "CMakeCache.txt").read_text()
        cpack = (folder / "CPackConfig.cmake").read_text().replace(str(folder), "")
        return re.findall(r"(?m)^CMAKE_BUILD_TYPE.*", cache), cpack

    def test_as_a_subproject(self):
        alone, whole, prefix = (self.folder / name for name in ("alone", "whole", "prefix"))
        run("cmake", "-S", PARENT, "-B", alone)
        options = "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON", "-DOpenCL_LIBRARY=/absent/libmali.so"
        run("cmake", "-S", PARENT, "-B", whole, f"-DSTEREO_SOURCE={ROOT}", *options)
        self.assertEqual(self.settings(whole), self.settings(alone))
        self.assertIn("Total Tests: 0", run("ctest", "--show-only", cwd=whole))

        build(whole)
        self.assertIn("/absent/libmali.so", run(whole / "program"))
        run("cmake", "--install", whole, "--prefix", prefix)
        self.assertEqual([path.name for path in prefix.rglob("*")], ["share", "program.c"])


if __name__ == "__main__":
    main()
