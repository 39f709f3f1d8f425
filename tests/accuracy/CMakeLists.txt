foreach(case fill sample middlebury kitti noisy_cameras)
  stereo_add_test(accuracy_${case}
    ${STEREO_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_accuracy.py Accuracy.test_${case})
endforeach()
stereo_label_tests(no_sanitizers accuracy_middlebury)
