add_library(processor_scenes STATIC scenes.c)
target_link_libraries(processor_scenes PUBLIC test_support)

foreach(name pixel_formats levels findings calibrated video_mode matcher_cache monitor)
  stereo_add_c_test(${name} processor_scenes)
endforeach()
target_link_options(test_video_mode PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=posix_memalign)

stereo_add_python_test(real_findings)
stereo_label_tests(no_sanitizers real_findings)
