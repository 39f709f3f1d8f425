"""NumPy's .npy files, as outputs, as maps and as images."""

import numpy as np
from command_test import CommandTest, main, read_image, shifted_pair


class Npy(CommandTest):
    def save(self, name, array):
        np.save(self.folder / name, array)
        return name

    def test_outputs_have_nan_for_invalid(self):
        pair = self.write_pair(*shifted_pair(5))
        disparity = self.match(*pair)
        disparity[np.isinf(disparity)] = np.nan
        self.assertTrue(np.isnan(disparity).any())
        for _ in range(2):
            depth = "--focal=100", "--baseline=0.2", "--depth=z.npy"
            self.assertEqual(self.stereo("--backend=cpu", *depth, *pair, "d.npy").stderr, "")
        self.assertEqual(np.load(self.folder / "d.npy").dtype, np.float32)
        np.testing.assert_array_equal(np.load(self.folder / "d.npy"), disparity)
        np.testing.assert_allclose(np.load(self.folder / "z.npy"), 20 / disparity, rtol=1e-6)

    def test_maps_however_they_are_stored(self):
        truth = np.arange(1, 61).reshape(6, 10) / 4
        self.write("truth.png", (truth * 256).astype(np.uint16))
        truth[2, 3] = np.nan
        for stored in truth, truth.astype(">f4"), np.asfortranarray(truth), truth[None, None]:
            (score,) = self.reports("eval", self.save("map.npy", stored), "truth.png")
            self.assertEqual((score["valid_pixels"], score["mean_error_valid"]), (59, 0))

    def test_images(self):
        pair = shifted_pair(5, channels=(3,))
        expected = self.match(*self.write_pair(*pair))
        for store in np.asfortranarray, lambda view: view * np.uint16(257), lambda view: view / 255:
            names = [self.save(f"{side}.npy", store(view)) for side, view in enumerate(pair)]
            np.testing.assert_array_equal(self.match(*names), expected)

    def test_a_batch_takes_arrays_where_there_are_no_other_images(self):
        left, right = shifted_pair(5)
        for side in "left", "right":
            (self.folder / side).mkdir()
        self.save("left/1.npy", left)
        self.write("right/1.png", right)
        self.save("right/1.npy", np.ones(3))
        self.stereo("batch", "--backend=cpu", "--format=pfm", "left", "right", "out")
        expected = self.match(*self.write_pair(left, right))
        np.testing.assert_array_equal(read_image(self.folder / "out/1.pfm"), expected)

    def test_a_mask_of_booleans(self):
        wanted = np.zeros((48, 96), bool)
        wanted[10:30, 20:70] = True
        mask = "--mask", self.save("mask.npy", wanted)
        found = self.match(*self.write_pair(*shifted_pair(5)), "--preset=dense", *mask)
        np.testing.assert_array_equal(np.isfinite(found), wanted)
        flat = self.save("flat.npy", np.ones(wanted.shape))
        self.assertEqual(self.reports("eval", flat, flat, *mask)[0]["scored_pixels"], wanted.sum())
        self.assert_refused(["eval", "mask.npy", flat], 1, "its type")

    def test_what_is_no_map(self):
        good = self.save("good.npy", np.ones((4, 5)))
        whole = (self.folder / good).read_bytes()
        for name, words in [
            (self.save("fixed.npy", np.ones((4, 5), np.int16)), "its type"),
            (self.save("list.npy", np.ones(20)), "its shape"),
            (self.save("stack.npy", np.ones((2, 4, 5))), "its shape"),
            (self.save("empty.npy", np.ones((0, 5))), "of 0"),
            (self.write("cut.npy", whole[:-1]), "truncated"),
            (self.write("headless.npy", whole[:40]), "header"),
        ]:
            self.assert_refused(["eval", name, good], 1, name, words)


if __name__ == "__main__":
    main()
