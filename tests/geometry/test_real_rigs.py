"""Real cameras, beside OpenCV's rectification of the same files. Prints what it measures."""

import cv2
import meshio
import numpy as np
from command_test import CommandTest, main, read_image, real_data

BOARD = (9, 6)


def storage(path):
    """OpenCV's parser, which insists on its own header and indentation."""
    lines = [line for line in path.read_text().splitlines() if not line.startswith("%")]
    text = "\n".join(["%YAML:1.0", *lines]).replace("\n  -", "\n    -")
    return cv2.FileStorage(text, cv2.FileStorage_READ | cv2.FileStorage_MEMORY)


def numbers(node):
    if node.isMap():
        return numbers(node.getNode("data")).reshape(int(node.getNode("rows").real()), -1)
    if node.isSeq():
        return np.array([numbers(node.at(i)) for i in range(node.size())])
    return node.real()


def listed_matrix(camera):
    fx, fy, cx, cy = numbers(camera.getNode("intrinsics"))
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])


def remapped(images, cameras, model=cv2):
    """Each camera is K, D, R and P."""
    size = images[0].shape[::-1]
    maps = [model.initUndistortRectifyMap(*camera, size, cv2.CV_32FC1) for camera in cameras]
    return [cv2.remap(i, *m, cv2.INTER_LINEAR) for i, m in zip(images, maps, strict=True)]


def remapped_by_pose(images, lenses, pose, model=cv2):
    rig = (*lenses[0], *lenses[1], images[0].shape[::-1], pose[:3, :3].copy(), pose[:3, 3:].copy())
    r1, r2, p1, p2 = model.stereoRectify(*rig, flags=cv2.CALIB_ZERO_DISPARITY)[:4]
    return remapped(images, [(*lenses[0], r1, p1), (*lenses[1], r2, p2)], model)


def matched_features(first, second):
    sift = cv2.SIFT_create(1000)
    (a, a_codes), (b, b_codes) = (sift.detectAndCompute(image, None) for image in (first, second))
    pairs = cv2.BFMatcher().knnMatch(a_codes, b_codes, 2)
    clear = [best for best, rival in pairs if best.distance < 0.6 * rival.distance]
    return np.array([a[m.queryIdx].pt for m in clear]), np.array([b[m.trainIdx].pt for m in clear])


def board_corners(*images):
    stop = (cv2.TERM_CRITERIA_COUNT, 30, 0)
    rough = [cv2.findChessboardCorners(image, BOARD)[1] for image in images]
    pairs = zip(images, rough, strict=True)
    return [cv2.cornerSubPix(*pair, (7, 7), (-1, -1), stop).reshape(-1, 2) for pair in pairs]


def row_error(left, right):
    return np.median(np.abs(left[:, 1] - right[:, 1]))


class RealRigs(CommandTest):
    def run_rig(self, images, *files, least_share=0.5):
        """Returns the rectified pair, and leaves the report and each pixel's distance."""
        outputs = ["map.pfm", "--depth=depth.pfm", "--cloud=cloud.ply"]
        outputs += ["--rectified-left=left.png", "--rectified-right=right.png"]
        calib = [f"--calib={path}" for path in files]
        (self.report,) = self.reports("--backend=cpu", *calib, *images, *outputs)
        self.distances = read_image(self.folder / "depth.pfm")
        points = meshio.read(self.folder / "cloud.ply").points
        self.assertGreater(len(points), least_share * self.distances.size)
        self.distances[np.isfinite(self.distances)] = np.linalg.norm(points, axis=1)
        return [read_image(self.folder / name) for name in ("left.png", "right.png")]

    def assert_rows(self, name, ours, opencvs, find):
        errors = [row_error(*find(*pair)) for pair in (ours, opencvs)]
        print(f"{name}: median row error {errors[0]:.3f} px, OpenCV's {errors[1]:.3f}")
        self.assertAlmostEqual(*errors, delta=0.1)

    def test_euroc(self):
        folder = real_data("rigs/euroc")
        images = [next((folder / name).glob("*.png")) for name in ("cam0", "cam1")]
        raw = [read_image(path) for path in images]

        files = [folder / name / "sensor.yaml" for name in ("cam0", "cam1")]
        cameras = [storage(path) for path in files]
        lenses = [
            (listed_matrix(c), numbers(c.getNode("distortion_coefficients"))) for c in cameras
        ]
        to_body = [numbers(camera.getNode("T_BS")) for camera in cameras]
        opencvs = remapped_by_pose(raw, lenses, np.linalg.inv(to_body[1]) @ to_body[0])
        by_sensor = self.run_rig(images, *files)
        sensor_distances = self.distances
        self.assert_rows("sensor.yaml", by_sensor, opencvs, matched_features)

        chain = storage(folder / "euroc_camchain.yaml")
        cameras = [chain.getNode(name) for name in ("cam0", "cam1")]
        lenses = [(listed_matrix(c), numbers(c.getNode("distortion_coeffs"))) for c in cameras]
        pose = numbers(cameras[1].getNode("T_cn_cnm1"))
        by_kalibr = self.run_rig(images, folder / "euroc_camchain.yaml")
        opencvs = remapped_by_pose(raw, lenses, pose, cv2.fisheye)
        self.assert_rows("Kalibr", by_kalibr, opencvs, matched_features)

        places = [p.round().astype(int).T for p in matched_features(by_sensor[0], by_kalibr[0])]
        pairs = np.array(
            [d[y, x] for d, (x, y) in zip((sensor_distances, self.distances), places, strict=True)]
        )
        first, second = pairs[:, np.isfinite(pairs).all(axis=0)]
        differences = np.abs(second / first - 1)
        median, most = 100 * np.quantile(differences, (0.5, 0.9))
        print(f"{len(first)} distances: median difference {median:.2f}%, 90th centile {most:.2f}%")
        self.assertGreater(len(first), 300)
        self.assertLess(median, 3)

        files = [folder / "left.yaml", folder / "right.yaml"]
        keys = ["camera_matrix", "distortion_coefficients"]
        keys += ["rectification_matrix", "projection_matrix"]
        cameras = [[numbers(file.getNode(key)) for key in keys] for file in map(storage, files)]
        ours = self.run_rig(images, *files)
        self.assert_rows("ROS", ours, remapped(raw, cameras), matched_features)

    def test_chessboard(self):
        folder = real_data("rigs/chessboard")
        files = [folder / "intrinsics.yml", folder / "extrinsics.yml"]
        text = "".join(path.read_text().split("---")[1] for path in files)
        self.write("pose.yml", text[: text.index("R1:")].encode())
        self.write("all.yml", text.encode())
        keys = storage(self.folder / "all.yml")
        cameras = [[keys.getNode(key + n).mat() for key in "MDRP"] for n in "12"]
        for number in ("01", "02", "03"):
            images = [folder / f"{side}{number}.jpg" for side in ("left", "right")]
            opencvs = remapped([read_image(path) for path in images], cameras)
            for name, given in (("R1 to P2", files), ("R and T", ["pose.yml"])):
                ours = self.run_rig(images, *given, least_share=0.1)
                self.assert_rows(f"chessboard {number}, {name}", ours, opencvs, board_corners)
                self.assert_squares(*board_corners(*ours))

    def assert_squares(self, left, right):
        rig = self.report
        depth = rig["focal_x"] * rig["baseline"] / (left - right + rig["disparity_offset"])[:, :1]
        flat = (left - (rig["centre_x"], rig["centre_y"])) / (rig["focal_x"], rig["focal_y"])
        points = np.hstack([flat * depth, depth]).reshape(*BOARD[::-1], 3)
        steps = [np.linalg.norm(np.diff(points, axis=axis), axis=2).ravel() for axis in (0, 1)]
        errors = 100 * np.abs(np.concatenate(steps) - 1)
        print(f"  squares are off by {errors.mean():.2f}% on average, {errors.max():.2f}% at most;")
        print(f"  {np.sum(errors > 3)} of {len(errors)} sides by over 3%")
        # The corner finder errs too: through OpenCV's rectification, one side is off by 3.25%.
        self.assertLess(np.quantile(errors, 0.95), 3)
        self.assertLess(errors.mean(), 1)

    def test_kitti(self):
        folder = real_data("kitti2015")
        images = [folder / name / "000001_10.png" for name in ("image_2", "image_3")]
        ours = self.run_rig(
            images, real_data("rigs/kitti") / "calib_cam_to_cam.txt", least_share=0.3
        )
        np.testing.assert_array_equal(ours, [read_image(path) for path in images])
        self.assertAlmostEqual(self.report["baseline"], (44.85728 + 339.5242) / 721.5377, 5)


if __name__ == "__main__":
    main()
