"""The pipelines of docs/video.md and of --help run as they are written."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
from command_test import SAMPLE, STEREO, CommandTest, main, shifted_pair

SHIFT, WIDTH, HEIGHT, FRAMES = 9, 160, 48, 2
CAMERA = "-f v4l2 -video_size 2560x720 -i /dev/video0"
RIG = b"cam0=%b\ncam1=%b\ndoffs=0\nbaseline=100\n" % ((b"[100 0 80; 0 100 24; 0 0 1]",) * 2)


class Pipelines(CommandTest):
    def shell(self, script, given=b""):
        path = f"{Path(STEREO).parent}:{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", script.replace(" stream", " stream --backend cpu")],
            cwd=self.folder,
            env={**os.environ, "PATH": path},
            input=given,
            capture_output=True,
            timeout=120,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def record(self, name, view, encoding):
        source = f"-f rawvideo -pix_fmt gray -s {view.shape[1]}x{HEIGHT} -i -"
        self.shell(f"ffmpeg -v error {source} {encoding} {name}", view.tobytes() * FRAMES)

    def setUp(self):
        super().setUp()
        left, right = shifted_pair(SHIFT, WIDTH, HEIGHT)
        yuyv = "-c:v rawvideo -pix_fmt yuyv422"
        self.record("pair.mp4", np.hstack([left, right]), "-c:v libx264 -qp 0 -pix_fmt yuv420p10le")
        self.record("camera.avi", np.hstack([left, right]), yuyv)
        self.record("left.avi", left, yuyv)
        self.record("right.avi", right, yuyv)
        self.write("rig.yml", RIG)

    def assert_gives_disparity(self, pipeline):
        name = re.search(r"disparity\.\w+", pipeline)[0]
        self.shell(pipeline)
        video = self.shell(f"ffmpeg -v error -i {name} -f rawvideo -pix_fmt gray16le -")
        maps = np.frombuffer(video, "<u2").reshape(FRAMES, HEIGHT, WIDTH)
        self.assertEqual(np.median(maps), SHIFT * 256)

    def test_the_manual(self):
        manual = (SAMPLE.parent / "docs/video.md").read_text()
        one_video, live, two_videos = re.findall(r"(?s)```\n(ffmpeg .*?)```", manual)
        self.assert_gives_disparity(one_video)
        self.assert_gives_disparity(two_videos)
        # A recording stands in for the camera, and ffprobe for the screen.
        probe = "ffprobe -v error -count_frames -show_streams -"
        shown = self.shell(re.sub("ffplay .*", probe, live.replace(CAMERA, "-i camera.avi")))
        # --live drops a frame if the next has come already.
        self.assertRegex(shown, rb"nb_read_frames=[1-%d]\n" % FRAMES)

    def test_the_robot_pipeline_in_gstreamer(self):
        manual = (SAMPLE.parent / "docs/video.md").read_text()
        (pipeline,) = re.findall(r"(?s)```\n *(gst-launch.*?)```", manual)
        # A recording stands in for the camera, and a file for the robot.
        self.shell("ffmpeg -v error -i camera.avi -f rawvideo camera.raw")
        camera = "filesrc location=camera.raw ! rawvideoparse format=yuy2 width=1280 height=480"
        pipeline = re.sub(r"v4l2src \S+", camera, pipeline)
        pipeline = re.sub("videoconvert .*", "filesink location=depth.raw", pipeline)
        sizes = {"1280": 2 * WIDTH, "640": WIDTH, "480": HEIGHT}
        self.shell(re.sub("1280|640|480", lambda found: str(sizes[found[0]]), pipeline))
        depths = np.fromfile(self.folder / "depth.raw", "<u2").reshape(-1, HEIGHT, WIDTH)
        self.assertEqual(np.median(depths[-1]), round(100 * 100 / SHIFT))
        self.assertIn(b'"frame": %d' % FRAMES, self.listing()["status.jsonl"])

    def test_the_help(self):
        examples = self.stereo("stream", "--help").stdout
        self.assert_gives_disparity(re.search(r"(?s)ffmpeg -v .*?\.mkv", examples)[0])


if __name__ == "__main__":
    main()
