stereo_add_c_test(save stereo_io)
stereo_add_c_test(images stereo_io PkgConfig::CODECS)
