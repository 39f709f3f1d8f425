"""batch and eval on folders laid out as Middlebury, ETH3D and KITTI deliver them."""

import cv2
import numpy as np
from command_test import CommandTest, main, read_image, shifted_pair

SHAPE = (48, 96)
CPU = ("--backend", "cpu", "--diagnose", "off")


class BenchmarkTest(CommandTest):
    def save(self, name, samples):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        self.assertTrue(cv2.imwrite(str(path), samples))

    def save_flat(self, name, disparity, shape=SHAPE):
        png = name.endswith(".png")
        self.save(
            name, np.full(shape, disparity * 256 if png else disparity, "u2" if png else "f4")
        )

    def save_scene(self, folder, shift, ndisp):
        for name, view in zip(("im0.png", "im1.png"), shifted_pair(shift), strict=True):
            self.save(f"{folder}/{name}", view)
        self.save_flat(f"{folder}/disp0GT.pfm", shift)
        mask = np.full(SHAPE, 255, np.uint8)
        mask[:, :16] = 128
        self.save(f"{folder}/mask0nocc.png", mask)
        self.write(f"{folder}/calib.txt", f"width=96\r\nndisp={ndisp}\r\nisint=0\r\n".encode())

    def files_in(self, folder):
        top = self.folder / folder
        return sorted(str(path.relative_to(top)) for path in top.rglob("*") if path.is_file())

    def scores(self, *arguments, **settings):
        rows = self.reports("eval", *arguments, **settings)
        return {row.get("scene") or row["average"]: row for row in rows}


class Layouts(BenchmarkTest):
    def test_middlebury(self):
        self.save_scene("MiddEval3/trainingQ/Piano", 3, ndisp=20)
        self.save_scene("MiddEval3/testQ/Hoops", 9, ndisp=20)
        (self.folder / "MiddEval3/testQ/Hoops/disp0GT.pfm").unlink()
        self.stereo("batch", *CPU, "MiddEval3", "out")
        scenes, names = ["testQ/Hoops", "trainingQ/Piano"], ["disp0stereo.pfm", "timestereo.txt"]
        self.assertEqual(self.files_in("out"), [f"{s}/{name}" for s in scenes for name in names])
        hoops = self.folder / "out/testQ/Hoops"
        alone = self.match(*(f"MiddEval3/testQ/Hoops/im{i}.png" for i in (0, 1)))
        np.testing.assert_array_equal(read_image(hoops / "disp0stereo.pfm"), alone)
        self.assertGreaterEqual(float((hoops / "timestereo.txt").read_text()), 0)

        scores = self.scores("out", "MiddEval3")
        self.assertEqual(list(scores), ["trainingQ/Piano", "mean", "pooled"])
        self.assertEqual(scores["mean"]["scored_pixels"], 48 * 80)
        self.assertLess(scores["mean"]["bad_1_total"], 1)
        everywhere = self.scores("out", "MiddEval3", "--all-pixels", "--error-picture", "errors")
        self.assertEqual(everywhere["mean"]["scored_pixels"], 48 * 96)
        self.assertEqual(self.files_in("errors"), ["trainingQ/Piano.png"])

    def test_eth3d_with_its_truth_apart(self):
        self.save_scene("training/forest_1s", 4, ndisp=96)
        self.save_flat("gt/forest_1s/disp0GT.pfm", 4)
        self.stereo("batch", *CPU, "training", "out")
        stem = "low_res_two_view/forest_1s"
        self.assertEqual(self.files_in("out"), [f"{stem}.pfm", f"{stem}.txt"])
        self.assertRegex((self.folder / f"out/{stem}.txt").read_text(), r"^runtime \d+\.\d+\n$")
        self.assertLess(self.scores("out", "gt")["forest_1s"]["bad_1_valid"], 1)

    def test_kitti(self):
        for year, views, truth, results in [
            ("2015", ("image_2", "image_3"), "disp_occ_0", "training/disp_0"),
            ("2012", ("image_0", "image_1"), "disp_occ", "training"),
        ]:
            for side, view in zip(views, shifted_pair(6, width=256), strict=True):
                for frame in "000007_10", "000007_11":
                    self.save(f"{year}/training/{side}/{frame}.png", view)
            self.save_flat(f"{year}/training/{truth}/000007_10.png", 6, (48, 256))
            self.stereo("batch", *CPU, year, f"out{year}")
            self.assertEqual(self.files_in(f"out{year}"), [f"{results}/000007_10.png"])
            stored = read_image(self.folder / f"out{year}/{results}/000007_10.png")
            self.assertEqual(np.median(stored), 6 * 256)
            self.assertLess(self.scores(f"out{year}", year)["mean"]["d1_filled"], 3)

    def test_a_folder_of_other_images(self):
        self.save("left/1.png", shifted_pair(1)[0])
        self.assert_refused(["batch", "left", "out"], 2, "no Middlebury", "LEFT_DIR RIGHT_DIR")


class Tables(BenchmarkTest):
    def setUp(self):
        super().setUp()
        self.save_flat("truths/small.png", 10, (10, 10))
        self.save_flat("truths/large.png", 10, (10, 30))
        self.save_flat("maps/small.pfm", 14, (10, 10))
        half_unknown = np.full((10, 30), 10, np.float32)
        half_unknown[:, 15:] = np.inf
        self.save("maps/large.pfm", half_unknown)

    def test_the_mean_weighs_scenes_and_pooling_weighs_pixels(self):
        scores = self.scores("maps", "truths")
        keys = "density_percent", "bad_2_total", "bad_2_valid", "d1_filled", "rms_error_valid"
        for name, expected in ("mean", [75, 75, 50, 50, 2]), ("pooled", [62.5, 62.5, 40, 25, 2.53]):
            np.testing.assert_allclose([scores[name][key] for key in keys], expected, atol=0.005)
        self.assertRegex(self.stereo("eval", "maps", "truths").stdout, r"\nmean +75\.00 +75\.00")

    def test_a_missing_map_fails_but_leaves_the_rest(self):
        (self.folder / "maps/small.pfm").unlink()
        done = self.stereo("eval", "maps", "truths", status=1)
        self.assertRegex(done.stderr, "(?s)small.*1 of 2 scenes")
        self.assertRegex(done.stdout, r"\nmean +50\.00")

    def test_ndisp_clips_in_the_truths_pixels(self):
        self.save_scene("full/Piano", 8, ndisp=12)
        self.save_flat("half/Piano/disp0.pfm", 50, (24, 48))
        self.assertEqual(self.scores("half", "full")["Piano"]["mean_error_valid"], 12 - 8)


if __name__ == "__main__":
    main()
