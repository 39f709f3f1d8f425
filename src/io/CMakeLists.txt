pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL libpng zlib libjpeg libtiff-4 stb yaml-0.1)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(stereo_io STATIC ${sources})
target_link_libraries(stereo_io PUBLIC stereo_static PRIVATE PkgConfig::CODECS)
