if(NOT STEREO_BUILD_PYTHON)
  return()
endif()

stereo_add_package_test(calibrate)
stereo_add_package_test(calibrate_inputs)
stereo_label_tests(exhaustive calibrate_inputs)
stereo_add_package_test(ros_messages)

# The rest run in an environment with ROS's wheels, rosbags and a current OpenCV.
set(environment ${CMAKE_CURRENT_BINARY_DIR}/environment)
add_test(NAME robots_environment
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/environment.sh ${STEREO_PYTHON} ${environment})
set_tests_properties(robots_environment PROPERTIES FIXTURES_SETUP robots_environment)
stereo_label_tests(no_sanitizers robots_environment)

set(STEREO_PYTHON ${environment}/bin/python)
stereo_add_package_test(charuco)
stereo_add_package_test(bag)
stereo_add_package_test(ros_node)
set_tests_properties(charuco bag ros_node PROPERTIES FIXTURES_REQUIRED robots_environment)
stereo_label_tests(exhaustive robots_environment charuco bag ros_node)
