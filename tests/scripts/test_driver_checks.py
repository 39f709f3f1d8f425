"""scripts/drivers finds the faults in logs, whose lines here are as the compilers print them."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts" / "drivers"))

from check_programs import build_problems, resource_problems, resources  # noqa: E402
from compilers import TARGETS  # noqa: E402

BUILT = "@built in 100.000 s of CPU time\n@exit 0 after 105.00 s\n"


def problems(target, log, matching=True):
    return resource_problems(resources(TARGETS[target], log), matching)


class Logs(unittest.TestCase):
    def test_the_time_allows_for_emulation(self):
        self.assertEqual(build_problems(BUILT, slowdown=10), [])
        self.assertEqual(build_problems(BUILT, slowdown=2), ["builds in 50 s"])

    def test_a_crash_or_a_logged_error_fails(self):
        crash, logged = "@exit -11 after 9.00 s", "MESA: error: Unhandled ALU op b2i8"
        self.assertEqual(build_problems(crash, slowdown=10), [crash])
        self.assertEqual(build_problems(f"{logged}\n{BUILT}", slowdown=10), [logged])

    def test_amd(self):
        rocm = "; NumVgprs: 128\n; ScratchSize: 0\n"
        self.assertEqual(problems("gfx1100", rocm), [])
        rocm += "; NumVgprs: 129\n; ScratchSize: 56\n"
        self.assertEqual(problems("gfx1100", rocm), ["56 scratch bytes", "129 vector registers"])
        self.assertEqual(problems("gfx1100", rocm, matching=False), ["56 scratch bytes"])
        mesa = "Shader Stats: SGPRS: 108 VGPRS: 192 Code Size: 4 LDS: 0 Scratch: 1024 Max Waves: 8"
        self.assertEqual(problems("rx6800", mesa), ["1024 scratch bytes", "192 vector registers"])

    def test_only_intels_last_attempt_counts(self):
        spilled = "//.kernel fill\n//.kernel median\n//.spill size 96\n"
        self.assertEqual(problems("skl", spilled), ["96 spilled bytes"])
        self.assertEqual(problems("skl", spilled + "//.kernel median\n"), [])

    def test_missing_statistics_do_not_pass(self):
        for target in ("gfx900", "rx6800", "skl"):
            with self.assertRaises(ValueError):
                problems(target, BUILT)


if __name__ == "__main__":
    unittest.main()
