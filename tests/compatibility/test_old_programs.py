"""Each release's recorded program gives the same bytes on today's libraries."""

import os
from pathlib import Path

import abi
import record
from command_test import CommandTest, main
from tools import ROOT, run

BUILD = Path(os.environ["BUILD_DIR"])


class OldPrograms(CommandTest):
    def setUp(self):
        super().setUp()
        self.releases = list(record.unpack_all(self.folder))
        self.assertTrue(self.releases)

    def stub_of(self, dump):
        """A linker takes only the soname and the symbols from a library, and the dump has both."""
        source, stub = dump.with_suffix(".c"), dump.with_suffix("")
        source.write_text("".join(f"void {name}(void) {{}}\n" for name in abi.functions(dump)))
        run("cc", "-shared", "-fPIC", f"-Wl,-soname,{abi.soname(dump)}", source, "-o", stub)
        return stub

    def test_built_against_its_release(self):
        for release in self.releases:
            stubs = [self.stub_of(dump) for dump in release.glob("*.abi")]
            for client in record.clients_of(release):
                printed = record.run_client(client, stubs, BUILD)
                self.assertEqual(printed, client.with_suffix(".txt").read_text())

    def test_its_source_compiles_against_todays_headers(self):
        for release in self.releases:
            strictly = "-fsyntax-only", "-Wall", "-Werror"
            run("cc", *strictly, "-I", ROOT / "src/include", *record.clients_of(release))


if __name__ == "__main__":
    main()
