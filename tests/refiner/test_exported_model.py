"""The model that src/training trains is the one that the C reference runs."""

import io
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import cv2
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "src"))
try:
    import torch
except ImportError:
    print("skipped: install python3-torch")
    sys.exit(77)

from training import arithmetic, export, layers, model, weights  # noqa: E402

torch.set_num_threads(1)
torch.set_grad_enabled(False)


def run_reference(images, lowest, count):
    _, height, width = images.shape
    command = [os.environ["DUMP_STAGES"], *map(str, (width, height, lowest, count))]
    done = subprocess.run(command, input=images.tobytes(), capture_output=True, check=True)
    stream = io.BytesIO(done.stdout)
    return [
        np.frombuffer(stream.read(width * height * int(form[1])), form).reshape(1, height, width)
        for form in ("i4", "i4", "i2", "i2", "i2", "u1")
    ]


def floats(array):
    return torch.tensor(array.astype(np.float64))


class ExportedModel(unittest.TestCase):
    def check(self, images, lowest, count):
        left, right, measured, filled, refined, confidence = run_reference(images, lowest, count)
        shipped = export.read_weights()
        descriptors = arithmetic.pack_signs(model.describe(shipped, floats(images)))
        np.testing.assert_array_equal(descriptors, np.concatenate([left, right]))

        matches = model.Matches(
            floats(images[:1]), *descriptors[:, None], floats(measured), floats(filled)
        )
        seeded = model.guess_sky(model.seed(matches), 16 * lowest)
        finest = model.refine(shipped, matches, seeded)[0]
        expected = finest.disparity.clamp(16 * lowest, 16 * (lowest + count - 1)).numpy()
        np.testing.assert_array_equal(refined, expected)
        score = (finest.confidence.numpy() + 128) // 2
        is_measured = (np.abs(measured - expected) <= 16) & (finest.confidence.numpy() >= 44)
        np.testing.assert_array_equal(confidence, np.where(is_measured, 128 + score, score.clip(1)))
        self.assertTrue((refined != filled).any())

    def test_a_part_of_the_sample(self):
        views = [cv2.imread(str(ROOT / "data" / f"{name}.png"), 0) for name in ("left", "right")]
        self.check(np.stack(views)[:, 150:283, 200:351], 0, 64)

    def test_noise_tall_enough_for_the_rings_to_wrap(self):
        self.check(np.random.default_rng(1).integers(0, 256, (2, 1101, 11), np.uint8), -9, 14)

    def test_the_table_is_current(self):
        self.assertEqual((export.FOLDER / "layers.c").read_text(), export.table_text())

    def test_a_table_that_the_kernels_cannot_run_is_refused(self):
        for channels, source, spacing in (6, 1, 1), (68, 1, 1), (8, 1, 2), (8, 0, 1):
            table = layers.descriptor()
            table.add(layers.Kind.RELU, 0, channels, source, spacing=spacing)
            with self.assertRaisesRegex(ValueError, "layer 5"):
                export.check_limits(table)

    def test_export_loses_nothing(self):
        torch.manual_seed(1)
        trained = weights.Weights().quantised(torch.float64)
        with tempfile.TemporaryDirectory() as folder:
            export.export(trained, Path(folder))
            for before, after in zip(trained, export.read_weights(Path(folder)), strict=True):
                np.testing.assert_array_equal(before.matrix, after.matrix)
                np.testing.assert_array_equal(before.bias, after.bias)


if __name__ == "__main__":
    unittest.main()
