# The ROS 2 package, for colcon. The node itself is in the Python package.
cmake_minimum_required(VERSION 3.16)
project(libstereo_ros NONE)

find_package(ament_cmake_core REQUIRED)
install(PROGRAMS stereo_node DESTINATION lib/${PROJECT_NAME})
install(DIRECTORY launch DESTINATION share/${PROJECT_NAME})
ament_package()
