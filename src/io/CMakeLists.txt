pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL libpng zlib libjpeg libtiff-4 stb yaml-0.1)

add_library(stereo_io STATIC
  bmp_read.c
  calibration_file.c
  canvas.c
  dialects.c
  disparity_file.c
  disparity_read.c
  field_reader.c
  fields.c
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
  preview.c
  scene_file.c
  tiff_read.c
  tiff_stream.c
  tiff_write.c
  y4m_read.c
  y4m_write.c)
target_link_libraries(stereo_io PUBLIC stereo_static PRIVATE PkgConfig::CODECS)
