"""Each release's options, JSON fields and files still hold for today's command."""

import json
import shutil

import commands
import numpy as np
import record
from command_test import STEREO, CommandTest, main

# Their content may improve from release to release.
PICTURES = "colour.png", "confidence.png"
# Fields that only some machines have.
OPTIONAL = "board", "cpu", "system"


class OldCommands(CommandTest):
    def setUp(self):
        super().setUp()
        self.releases = {
            release: json.loads((release / "commands.json").read_text())
            for release in record.unpack_all(self.folder)
        }
        self.assertTrue(self.releases)

    def test_each_command_keeps_its_options(self):
        today = commands.options_of(STEREO)
        for recorded in self.releases.values():
            for command, names in recorded["options"].items():
                self.assertEqual(set(names) - set(today[command]), set(), command)

    def test_abbreviations_keep_their_meaning(self):
        """A failure needs a row in ABBREVIATIONS, in src/cli/options/options.c."""
        meanings = set()
        for recorded in self.releases.values():
            names = {name for names in recorded["options"].values() for name in names}
            meanings.update(commands.abbreviations(names))
        for start, name in sorted(meanings):
            # No option takes an empty value, and the refusal has the whole name.
            refusal = self.stereo(f"--{start}=", status=2).stderr
            self.assertIn(f"error: --{name} ", refusal)

    def test_command_lines_give_the_same_fields_and_data(self):
        for release, recorded in self.releases.items():
            work = shutil.copytree(release / "files", release / "work")
            outputs = [path for path in work.iterdir() if path.name not in recorded["inputs"]]
            for path in outputs:
                path.unlink()
            for line, fields in recorded["runs"].items():
                today = commands.fields_of(STEREO, line, work)
                for name, kind in fields.items():
                    with self.subTest(release=release.name, line=line, field=name):
                        self.assertIn(name, today)
                        self.assertTrue(today[name] == kind or not kind or name in OPTIONAL)
            for path in (path for path in outputs if path.name not in PICTURES):
                stored = commands.content_of(release / "files" / path.name)
                np.testing.assert_array_equal(commands.content_of(path), stored, path.name)

    def test_stored_maps_still_open(self):
        for release in self.releases:
            for name in "map.png", "negative.png", "map.pfm", "map.tif":
                stored = release / "files" / name
                (score,) = self.reports("eval", stored, release / "files/halves.pfm")
                self.assertLess(score["bad_1_total"], 10, name)


if __name__ == "__main__":
    main()
