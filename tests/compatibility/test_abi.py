"""Today's libraries differ from each recorded release by additions only."""

import abi
import record
from command_test import CommandTest, main
from tools import ROOT, run

HEADERS = ROOT / "src/include/stereo"


class Releases(CommandTest):
    def test_only_additions(self):
        today = {
            f"{library.name}.abi": abi.dump(library, HEADERS, library.with_suffix(".abi"))
            for library in abi.build_libraries(ROOT, self.folder / "build")
        }
        dumps = [old for release in record.unpack_all(self.folder) for old in release.glob("*.abi")]
        self.assertTrue(dumps)
        for old in dumps:
            report = abi.breaks(old, today[old.name])
            self.assertFalse(report, f"{old.name} of {old.parent.name}: {report}")


# A library with a few of the first release's functions, and edits to it and to its header.
LIBRARY = """#include "stereo.h"
#include "private/stereo.h"
stereo_status stereo_params_check(const stereo_params *params, stereo_error *error) { return 0; }
stereo_status stereo_match(stereo_matcher *m, const stereo_frame *f, stereo_error *e) { return 0; }
void stereo_matcher_describe(const stereo_matcher *matcher, stereo_matcher_info *info) {}
stereo_status stereo_diagnose(const stereo_config *config, const stereo_frame *frame,
                              stereo_diagnosis *diagnosis, stereo_error *error) { return 0; }
const char *stereo_version(void) { return 0; }
"""
PRIVATE_HEADER = "struct stereo_matcher { int state; };"
APPEND = "} stereo_params;", "int added; } stereo_params;"
ADDITIONS = [
    APPEND,
    ("int state;", "char added; int state;"),
    ("} stereo_config;", "double added; } stereo_config;"),
    ("} stereo_method;", ", STEREO_METHOD_ADDED } stereo_method;"),
    (
        "const char *stereo_version(void) {",
        "void added(void) {} const char *stereo_version(void) {",
    ),
]
BREAKS = {
    "a field in the middle": [("int window;", "int added; int window;")],
    "a changed type beside a new field": [APPEND, ("int window;", "float window;")],
    "swapped fields": [("int width, height;", "int height, width;")],
    "a removed last field": [("int fill;", "")],
    "a renumbered enumerator": [APPEND, ("STEREO_METHOD_SGM = 1", "STEREO_METHOD_SGM = 2")],
    "a longer struct without a size": [("} stereo_error;", "int added; } stereo_error;")],
    "a removed function": [("const char *stereo_version(void) { return 0; }", "")],
    "a changed result": [("void stereo_matcher_describe", "int stereo_matcher_describe")],
}


class TheCheckItself(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "private").mkdir()
        release = next(record.unpack_all(self.folder))
        self.header = (release / "include/stereo/stereo.h").read_text()

    def dump(self, name, edits):
        texts = [self.header, PRIVATE_HEADER, LIBRARY]
        for old, new in edits:
            self.assertIn(old, "".join(texts))
            texts = [text.replace(old, new) for text in texts]
        for path, text in zip(["stereo.h", "private/stereo.h", "library.c"], texts, strict=True):
            self.write(path, text.encode())
        run("cc", "-g", "-shared", "-fPIC", "library.c", cwd=self.folder)
        return abi.dump(self.folder / "a.out", self.folder, self.folder / name)

    def test_additions_pass(self):
        self.assertEqual(abi.breaks(self.dump("old", []), self.dump("new", ADDITIONS)), "")

    def test_breaks_fail(self):
        old = self.dump("old", [])
        for name, edits in BREAKS.items():
            with self.subTest(name):
                self.assertRegex(abi.breaks(old, self.dump("new", edits)), "^status (4|12)\n")

    def test_a_field_in_the_padding_fails(self):
        padded = "} stereo_frame;", "int last; } stereo_frame;"
        old = self.dump("old", [padded])
        new = self.dump("new", [padded, ("int last;", "int last, added;")])
        self.assertIn("int added", abi.breaks(old, new))


if __name__ == "__main__":
    main()
