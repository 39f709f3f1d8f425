// Prints the library's version. It needs OpenCL's headers, but not its library.
#include <cstdio>

#include <stereo/opencl.h>

int main() {
    std::printf("stereo %s\n", stereo_version());
    return stereo_opencl_queue(nullptr) != nullptr;
}
