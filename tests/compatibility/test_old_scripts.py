"""Each release's recorded Python script runs on today's package."""

import os
import sys

import record
from command_test import CommandTest, main
from tools import run


class OldScripts(CommandTest):
    def test_they_pass_their_own_checks(self):
        scripts = [path for old in record.unpack_all(self.folder) for path in old.glob("*.py")]
        self.assertTrue(scripts)
        for script in scripts:
            run(sys.executable, "-B", "-W", "error", script, PYTHONPATH=os.environ["PACKAGE_DIR"])


if __name__ == "__main__":
    main()
