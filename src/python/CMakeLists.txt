# The extension keeps to the stable ABI of Python 3.10, so one build serves all later versions.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
Python_add_library(stereo_python MODULE ${sources})
target_compile_definitions(stereo_python PRIVATE Py_LIMITED_API=0x030A0000 PY_SSIZE_T_CLEAN)
target_link_libraries(stereo_python PRIVATE stereo_public)
# Keeps our copy of the libraries apart from any other in the process.
target_link_options(stereo_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/stereo)
set_target_properties(stereo_python PROPERTIES
  OUTPUT_NAME _native SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS stereo_python DESTINATION stereo)
  install(TARGETS stereo_command DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  # PYTHONPATH=build/python imports the working tree.
  file(MAKE_DIRECTORY ${package})
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/stereo stereo/*)
  foreach(module ${modules})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/stereo/${module} ${package}/${module} SYMBOLIC)
  endforeach()
endif()
