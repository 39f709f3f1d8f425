# What `cmake --install` and CPack deliver. No installed file names the prefix, so it may move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The command has the library built in.
install(TARGETS stereo_command)
install(FILES completion.bash RENAME stereo
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)

add_library(stereo_shared SHARED $<TARGET_OBJECTS:stereo_static>)
target_link_libraries(stereo_shared PRIVATE stereo_static)
target_link_options(stereo_shared PRIVATE LINKER:--as-needed)
target_include_directories(stereo_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
set_target_properties(stereo_shared PROPERTIES OUTPUT_NAME stereo EXPORT_NAME stereo
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(stereo::stereo ALIAS stereo_shared)
install(TARGETS stereo_shared EXPORT stereo INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/include/ TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stereo)
install(EXPORT stereo NAMESPACE stereo:: FILE stereo-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(stereo-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/stereo-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(stereo.pc.in stereo.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/stereo.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The manual is printed from the command's own tables, by a program that must run here.
if(NOT CMAKE_CROSSCOMPILING)
  add_executable(print_manual print_manual.c)
  target_link_libraries(print_manual PRIVATE stereo_cli)
  add_custom_command(OUTPUT stereo.1 COMMAND print_manual > stereo.1 DEPENDS print_manual)
  add_custom_target(manual ALL DEPENDS stereo.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/stereo.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The stereo project" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Turns a left and a right image into a disparity map, on a GPU or the CPU.
This package has the command, the shared library and its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Without an OpenCL driver, the CPU does the work.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, ocl-icd-opencl-dev, ffmpeg")
include(CPack)
