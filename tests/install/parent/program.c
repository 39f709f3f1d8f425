/* Prints why there is no OpenCL device. */
#include <stdio.h>

#include <stereo/stereo.h>

int main(void) {
    int count = 0;
    stereo_error error;
    if (stereo_device_count(&count, &error) != STEREO_OK)
        puts(error.message);
    return count;
}
