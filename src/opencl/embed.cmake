# cmake -DSOURCE=name.cl -DOUTPUT=name.c -P embed.cmake
# Writes a kernel file as the C string cl_source_<name>.
get_filename_component(name ${SOURCE} NAME_WE)
file(READ ${SOURCE} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const char cl_source_${name}[] = {${bytes}0};\n")
