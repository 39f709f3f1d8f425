"""A user's script, recorded with each release. It must run on every later package."""

import numpy as np
import stereo
import stereo.cv

SHIFT, FOCAL, BASELINE = 8, 200, 0.1
MIDDLE = 48, 80
scene = np.random.default_rng(1).integers(0, 256, (96, 160 + SHIFT), np.uint8)
left, right = scene[:, :-SHIFT], scene[:, SHIFT:]
RAW = {"preset": "raw", "disparities": 16, "backend": "cpu"}

disparity = stereo.match(left, right, mask=np.ones(left.shape, bool), method="sgm", **RAW)
assert (disparity.dtype, disparity[MIDDLE]) == (np.float32, SHIFT)
assert stereo.PARAMETERS["window"].highest >= 31

lens = np.array([[FOCAL, 0, 79.5], [0, FOCAL, 47.5], [0, 0, 1]])
cameras = {"K1": lens, "D1": np.zeros(5), "K2": lens, "D2": np.zeros(5)}
for rig in (
    stereo.Rig.from_focal(focal=FOCAL, baseline=BASELINE),
    stereo.Rig.from_opencv(size=(160, 96), R=np.eye(3), T=[-BASELINE, 0, 0], **cameras),
):
    outputs = "confidence", "depth", "points", "rectified", "right_disparity", "occlusion"
    matcher = stereo.Matcher(rig=rig, outputs=outputs, colour="bgr", threads=1, warn=False, **RAW)
    result = matcher(left, right)
    assert np.isclose(result.depth[MIDDLE], FOCAL * BASELINE / SHIFT)
    assert result.points[MIDDLE][2] == result.depth[MIDDLE]
    assert result.disparity[MIDDLE] == result.right_disparity[MIDDLE] == SHIFT
    assert (result.confidence[MIDDLE] >= 128, result.occlusion[MIDDLE]) == (True, 255)
    assert (result.rectified[0] == left).all()
    assert np.allclose((result.camera.focal_x, result.camera.baseline), (FOCAL, BASELINE))
    assert (result.backend, result.input_bits, result.searched) == ("cpu", 8, range(16))
    assert matcher.parameters["disparities"] == 16

video = stereo.Matcher(video=True, diagnose=True, warn=False, **RAW)
assert [finding.name for finding in video(right, left).findings] == ["swapped"]
video.reset()

score = stereo.score(disparity + 3, disparity, mask=None, clip=None, round=False)
assert (score.bad[2], score.bad[4], score.mean_error_valid) == (100, 0, 3)

for create in stereo.cv.StereoBM_create, stereo.cv.StereoSGBM_create:
    stand_in = create(numDisparities=32, blockSize=9, backend="cpu")
    stand_in.setNumDisparities(16)
    assert abs(stand_in.compute(left, right)[MIDDLE] - 16 * SHIFT) < 8
