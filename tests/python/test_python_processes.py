"""Threads, fork, pickling and Ctrl-C."""

import multiprocessing
import pickle
import signal
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import stereo
from command_test import main, shifted_pair
from numpy.testing import assert_allclose

SHIFTS = list(range(2, 14))
FORK = multiprocessing.get_context("fork")


def find_shift(matcher, shift):
    return np.nanmedian(matcher(*shifted_pair(shift)).disparity)


def find_shift_in_child(matcher, shift):
    receiver, sender = FORK.Pipe(duplex=False)
    child = FORK.Process(target=lambda: sender.send(find_shift(matcher, shift)), daemon=True)
    child.start()
    sender.close()
    if not receiver.poll(60):
        raise TimeoutError("the child hangs")
    return receiver.recv()


class Processes(unittest.TestCase):
    def test_threads_share_a_matcher(self):
        for video in False, True:
            matcher = stereo.Matcher(backend="cpu", disparities=16, video=video)
            with ThreadPoolExecutor(4) as pool:
                found = list(pool.map(find_shift, [matcher] * 48, SHIFTS * 4))
            assert_allclose(found, SHIFTS * 4, atol=0.1)

    def test_fork_while_another_thread_matches(self):
        matcher = stereo.Matcher(backend="cpu", disparities=16, threads=2, video=False)
        pair, stop = shifted_pair(5, 640, 480), threading.Event()

        def keep_matching():
            while not stop.is_set():
                matcher(*pair)

        with ThreadPoolExecutor(1) as pool:
            try:
                busy = pool.submit(keep_matching)
                found = [find_shift_in_child(matcher, shift) for shift in SHIFTS[:5]]
            finally:
                stop.set()
            busy.result()
        assert_allclose(found, SHIFTS[:5], atol=0.1)

    def test_fork_after_the_parent_has_looked_for_a_gpu(self):
        matcher = stereo.Matcher(disparities=16, tune=False)
        assert_allclose([find_shift(matcher, 3), find_shift_in_child(matcher, 7)], [3, 7], atol=0.1)

    def test_a_pickled_matcher_keeps_its_rig_and_range(self):
        rig = stereo.Rig.from_focal(100, 0.2)
        matcher = pickle.loads(pickle.dumps(stereo.Matcher(rig=rig, backend="cpu", disparities=12)))
        result = matcher(*shifted_pair(5))
        self.assertEqual(result.searched, range(12))
        assert_allclose(np.nanmedian(result.depth), 4, rtol=0.02)

    def test_ctrl_c_cancels_a_match_that_leaves_the_gil_free(self):
        matcher = stereo.Matcher(backend="reference", disparities=512, window=31, diagnose=False)
        pair, frames = shifted_pair(5, 2000, 1000), []

        def interrupt(_number, frame):
            frames.append(frame.f_code.co_name)
            raise KeyboardInterrupt

        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        # The timer's thread needs the GIL to send the signal.
        threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
        with self.assertRaises(KeyboardInterrupt):
            matcher(*pair)
        self.assertEqual(frames, ["_process"])
        assert_allclose(find_shift(matcher, 9), 9, atol=0.1)


if __name__ == "__main__":
    main()
