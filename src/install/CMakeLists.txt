# What `cmake --install` and CPack deliver. No installed file names the prefix, so it may move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# With a pkg-config file of the library's name.
function(stereo_install_library target description requires)
  install(TARGETS ${target} EXPORT stereo INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  get_target_property(name ${target} OUTPUT_NAME)
  configure_file(library.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

stereo_install_library(stereo_shared "${PROJECT_DESCRIPTION}" "")
if(STEREO_BUILD_IO)
  stereo_install_library(stereo_io_shared "Images, calibrations, maps and clouds for libstereo"
    "stereo >= ${PROJECT_VERSION}")
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/include/ TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stereo)
install(EXPORT stereo NAMESPACE stereo:: FILE stereo-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(stereo-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/stereo-config-version.cmake DESTINATION ${package_folder})

if(STEREO_BUILD_COMMAND)
  # The command has both libraries built in.
  install(TARGETS stereo_command)
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/bench/report.py RENAME stereo-bench-report TYPE BIN)
  install(FILES completion.bash RENAME stereo
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
endif()

# The manual is printed from the command's own tables, by a program that must run here.
if(STEREO_BUILD_COMMAND AND NOT CMAKE_CROSSCOMPILING)
  add_executable(print_manual print_manual.c)
  target_link_libraries(print_manual PRIVATE stereo_cli)
  add_custom_command(OUTPUT stereo.1 COMMAND print_manual > stereo.1 DEPENDS print_manual)
  add_custom_target(stereo_manual ALL DEPENDS stereo.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/stereo.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(top_level)
  include(package.cmake)
endif()
