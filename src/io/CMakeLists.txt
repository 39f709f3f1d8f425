pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL libpng zlib libjpeg stb)

add_library(stereo_io STATIC
  disparity_file.c
  image.c
  image_builder.c
  jpeg_read.c
  orientation.c
  output.c
  pair.c
  pfm_write.c
  png_read.c
  png_write.c
  pnm_read.c
  preview.c)
target_link_libraries(stereo_io PUBLIC stereo_static PRIVATE PkgConfig::CODECS)
