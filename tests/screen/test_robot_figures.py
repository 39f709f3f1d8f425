"""The figures of bench/robot_figures.py stay within what the manual promises."""

import sys
import unittest

from command_test import SAMPLE, STEREO, main, real_data

sys.path.append(str(SAMPLE.parent / "bench"))
import robot_figures as figures

METHODS = ("--method=sad", "--method=sgm")


class RobotFigures(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.room = figures.Room(STEREO, real_data("euroc_video").parent)

    def test_safe_sees_the_room_and_no_obstacle_in_it(self):
        for method, least_valid in zip(METHODS, (70, 85), strict=True):
            too_near, valid = figures.still_room(self.room, method, "--preset=safe")
            self.assertEqual(too_near, 0)
            self.assertGreaterEqual(valid, least_valid)

    def test_safe_is_not_misled_by_patterns(self):
        for method in METHODS:
            self.assertLess(figures.falsely_near(self.room, method, "--preset=safe"), 0.1)

    def test_safe_does_not_put_a_near_box_farther(self):
        """Chance matches survive only where they touch the background."""
        for method in METHODS:
            self.assertLess(figures.reported_farther(self.room, method, "--preset=safe"), 1)

    def test_temporal_leaves_under_a_third_of_the_flicker(self):
        for method in METHODS:
            steadied = figures.flicker(self.room, method, "--temporal=on")
            self.assertLess(steadied, figures.flicker(self.room, method) / 3)

    def test_temporal_follows_a_box_at_once(self):
        for method in METHODS:
            right, trail = figures.moving_box(self.room, method, "--temporal=on")
            self.assertGreater(right, 99)
            self.assertLess(trail, 0.1)


if __name__ == "__main__":
    main()
