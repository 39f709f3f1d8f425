"""Starts the stereo node. Its other parameters are set with `ros2 param` or a file."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

# The default and the description of each argument that is a parameter of the node.
PARAMETERS = {
    "raw": ("true", "take image_raw and rectify it; false: take image_rect"),
    "calib": ("", "a calibration file to use instead of camera_info"),
    "approximate_sync": ("false", "pair images whose stamps differ"),
    "use_system_default_qos": ("false", "instead of sensor data in, and reliable out"),
    "method": ("default", "sad or sgm"),
    "preset": ("default", "as in the stereo command"),
    "disparities": ("default", "how many to search"),
    "min_disparity": ("default", "the first to search"),
    "downscale": ("default", "match images shrunk by this"),
}


def generate_launch_description() -> LaunchDescription:
    described = PARAMETERS | {"namespace": ("", "holds left/ and right/, and gets the outputs")}
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=text)
        for name, (default, text) in described.items()
    ]
    values = {name: LaunchConfiguration(name) for name in PARAMETERS}
    values["calib"] = ParameterValue(values["calib"], value_type=str)
    node = Node(
        package="libstereo_ros",
        executable="stereo_node",
        namespace=LaunchConfiguration("namespace"),
        parameters=[values],
        output="screen",
    )
    return LaunchDescription([*arguments, node])
