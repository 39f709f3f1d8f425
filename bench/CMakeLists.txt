add_executable(profile profile.c workbench.c grey_views.c)
target_link_libraries(profile PRIVATE stereo_io OpenCL::OpenCL)

add_executable(min_update min_update.c workbench.c grey_views.c)
target_link_libraries(min_update PRIVATE stereo_io OpenCL::OpenCL)
stereo_embed_kernels(min_update ${CMAKE_CURRENT_SOURCE_DIR}/naive_sad.cl)

add_executable(cpu_stages cpu_stages.c grey_views.c)
target_link_libraries(cpu_stages PRIVATE stereo_io stage_check)

add_executable(cpu_scaling cpu_scaling.c grey_views.c)
target_link_libraries(cpu_scaling PRIVATE stereo_io stereo_static)

add_executable(stream_rate stream_rate.c workbench.c grey_views.c)
target_link_libraries(stream_rate PRIVATE stereo_cli stereo_io OpenCL::OpenCL)

add_executable(codecs_alone codecs_alone.c)
target_link_libraries(codecs_alone PRIVATE stereo_cli)

add_library(process_call MODULE process_call.c)
target_link_libraries(process_call PRIVATE stereo_static)
