<?xml version="1.0"?>
<package format="3">
  <name>libstereo_ros</name>
  <version>0.2.0</version>
  <description>
    Disparity, depth and point clouds from a stereo camera, in place of stereo_image_proc.
    Needs the Python package libstereo.
  </description>
  <maintainer email="maintainers@stereo.example">The stereo project</maintainer>
  <license>NOASSERTION</license>

  <buildtool_depend>ament_cmake_core</buildtool_depend>

  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>stereo_msgs</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
