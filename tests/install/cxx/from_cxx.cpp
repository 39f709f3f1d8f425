// Calls a function of each header, which links only if both have C linkage.
#include <cstdio>

#include <stereo/opencl.h>

int main() {
    std::printf("stereo %s\n", stereo_version());
    return stereo_opencl_queue(nullptr) != nullptr;
}
