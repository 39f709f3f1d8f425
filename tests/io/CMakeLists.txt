stereo_add_c_test(disparity_files stereo_io)
stereo_add_c_test(images stereo_io PkgConfig::CODECS)
