add_executable(list_programs list_programs.c)
target_link_libraries(list_programs PRIVATE stereo_static)

# compilers.py builds these again in its root, for Arm too. Here they get the warnings and the linter.
add_library(driver_tools OBJECT build_program.c fake_fences.c)
target_link_libraries(driver_tools PRIVATE OpenCL::OpenCL)
