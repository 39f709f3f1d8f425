"""scripts/download_middlebury.sh, against archives in a local folder."""

import os
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "download_middlebury.sh"
INPUTS = ["calib.txt", "im0.png", "im1.png"]
TRUTH = ["disp0GT.pfm", "mask0nocc.png"]


class Download(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.mirror = Path(folder.name)
        self.data = self.mirror / "my data"
        self.pack("data", ["trainingQ/Piano", "trainingQ/Teddy", "testQ/Crusade"], INPUTS)
        self.truth_archive = self.pack("GT0", ["trainingQ/Piano", "trainingQ/Teddy"], TRUTH)

    def pack(self, kind, scenes, files):
        path = self.mirror / f"MiddEval3-{kind}-Q.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for scene in scenes:
                for name in files:
                    archive.writestr(f"MiddEval3/{scene}/{name}", name)
        return path

    def download(self):
        environment = {**os.environ, "MIDDLEBURY_URL": self.mirror.as_uri()}
        return subprocess.run([SCRIPT, self.data], env=environment, capture_output=True, text=True)

    def assert_fails_cleanly(self, cause):
        done = self.download()
        self.assertEqual(done.returncode, 1)
        self.assertIn(cause, done.stderr)
        self.assertEqual(list(self.data.iterdir()), [])

    def test_merges_the_training_pairs_with_their_truth(self):
        self.assertEqual(self.download().returncode, 0)
        found = {str(p.relative_to(self.data)) for p in self.data.rglob("*") if p.is_file()}
        expected = {f"middlebury2014/{s}/{f}" for s in ("Piano", "Teddy") for f in INPUTS + TRUTH}
        self.assertEqual(found, expected)

    def test_leaves_an_earlier_download_alone(self):
        self.download()
        edited = self.data / "middlebury2014/Piano/calib.txt"
        edited.write_text("mine")
        self.assertEqual(self.download().returncode, 0)
        self.assertEqual(edited.read_text(), "mine")

    def test_missing_archive(self):
        self.truth_archive.unlink()
        self.assert_fails_cleanly("Cannot download MiddEval3-GT0-Q.zip")

    def test_cut_archive(self):
        self.truth_archive.write_bytes(self.truth_archive.read_bytes()[:100])
        self.assert_fails_cleanly("MiddEval3-GT0-Q.zip is damaged")

    def test_scene_without_truth(self):
        self.pack("GT0", ["trainingQ/Piano"], TRUTH)
        self.assert_fails_cleanly("Teddy/disp0GT.pfm")


if __name__ == "__main__":
    unittest.main()
