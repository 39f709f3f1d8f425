"""SGM on pairs whose cost volume has more cells than 32 bits can count, or than memory holds."""

import numpy as np
from command_test import CommandTest, main, pnm_bytes, read_image, shifted_pair

SGM = ["--method=sgm", "--preset=raw"]


class LargePairs(CommandTest):
    def two_depths(self, width, height, far, near):
        """The upper half is far and the lower half near, so that a wrapped index shows."""
        halves = (shifted_pair(shift, width, height // 2) for shift in (far, near))
        return self.write_pair(*(pnm_bytes(np.vstack(view)) for view in zip(*halves, strict=True)))

    def assert_two_depths(self, far, near):
        upper, lower = np.vsplit(read_image(self.folder / "out.pfm")[:, near + 8 :], 2)
        self.assertGreater((upper[:-8] == far).mean(), 0.999)
        self.assertGreater((lower[8:] == near).mean(), 0.999)

    def test_1920x1200_with_256_disparities(self):
        pair = self.two_depths(1920, 1200, 3, 255)
        self.stereo(*SGM, "--backend=cpu", "--disparities=256", *pair, "out.pfm")
        self.assert_two_depths(3, 255)

    def test_6000x4000_with_320_disparities_in_strips_or_not_at_all(self):
        job = [*SGM, "--disparities=320", *self.two_depths(6000, 4000, 3, 319), "out.pfm"]
        for backend in ("cpu", "opencl", "reference"):
            self.assert_refused([*job, "--backend", backend, "--memory-limit=8M"], 1, "memory")
        (report,) = self.reports(*job, "--backend=cpu", "--memory-limit=1G")
        self.assertLessEqual(report["host_bytes"], 1 << 30)
        self.assert_two_depths(3, 319)


if __name__ == "__main__":
    main()
