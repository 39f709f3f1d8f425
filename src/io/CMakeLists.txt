pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL
  libpng zlib libjpeg libtiff-4 stb yaml-0.1 expat libzip)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(stereo_io STATIC ${sources})
target_link_libraries(stereo_io PUBLIC stereo_static PRIVATE PkgConfig::CODECS)

# libstereo hides its internals, so this has its own copy of the one that it needs.
stereo_add_shared_library(stereo_io_shared stereo-io io stereo_io ../core/error.c)
target_link_libraries(stereo_io_shared PUBLIC stereo_shared PRIVATE PkgConfig::CODECS Threads::Threads m)
# A program's own run path does not apply to what its libraries need.
set_target_properties(stereo_io_shared PROPERTIES INSTALL_RPATH $ORIGIN)
