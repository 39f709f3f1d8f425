#include <stereo/stereo.h>

const char *stereo_version(void) {
    return STEREO_VERSION;
}
