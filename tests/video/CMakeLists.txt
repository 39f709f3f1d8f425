stereo_add_python_test(batch STEREO_FAULTY=$<TARGET_FILE:stereo_faulty>)
stereo_add_python_test(stream)
stereo_add_python_test(progress_bar)
stereo_add_python_test(video_manual)
