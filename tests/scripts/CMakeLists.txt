find_program(STEREO_PYTHON python3 HINTS /usr/bin DOC "Python with numpy and OpenCV, for the tests")
stereo_add_test(download ${STEREO_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_download.py)
