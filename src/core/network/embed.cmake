# cmake -DSOURCE=weights.bin -DOUTPUT=weights.c -P embed.cmake
# Writes a file of little-endian words as NETWORK_WEIGHTS.
file(READ ${SOURCE} bytes HEX)
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${bytes}")
file(WRITE ${OUTPUT} "#include \"core/network/network.h\"
const uint32_t NETWORK_WEIGHTS[] = {${words}};
const size_t NETWORK_WEIGHT_WORDS = COUNT_OF(NETWORK_WEIGHTS);\n")
