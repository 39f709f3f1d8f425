"""The ROS 2 node and the stereo-bag command. They have no interface for other programs."""
