/* Describes the first OpenCL device as list_programs wants it, then builds programs there and
 * prints what their kernels need.
 * usage: build_program [FILE.cl...]     A file's first line is "// OPTIONS". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

enum {
    MAX_KERNELS = 64
};

static void require(const char *call, cl_int code) {
    if (code != CL_SUCCESS) {
        printf("@failed %s: %d\n", call, code);
        exit(1);
    }
}

#define REQUIRE(function, ...) require(#function, function(__VA_ARGS__))

static void describe(cl_platform_id platform, cl_device_id device) {
    char platform_name[256], name[256];
    cl_uint vendor = 0;
    size_t group = 0;
    cl_ulong local = 0;
    REQUIRE(clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name,
            NULL);
    REQUIRE(clGetDeviceInfo, device, CL_DEVICE_NAME, sizeof name, name, NULL);
    REQUIRE(clGetDeviceInfo, device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    REQUIRE(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group, NULL);
    REQUIRE(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local, &local, NULL);
    printf("@device %s;%s;%#x;%zu;%llu\n", platform_name, name, vendor, group,
           (unsigned long long)local);
}

static char *read_text(const char *path) {
    char *text = NULL;
    size_t room = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &room, 0, file) < 0) {
        perror(path);
        exit(1);
    }
    fclose(file);
    return text;
}

static void print_log(cl_program program, cl_device_id device) {
    static char log[1 << 20];
    REQUIRE(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    puts(log);
}

static void print_kernel(cl_kernel kernel, cl_device_id device) {
    char name[256];
    size_t group = 0;
    cl_ulong private = 0;
    REQUIRE(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    REQUIRE(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof group,
            &group, NULL);
    REQUIRE(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof private,
            &private, NULL);
    printf("@kernel %s group %zu private %llu\n", name, group, (unsigned long long)private);
}

static void build(cl_device_id device, const char *text) {
    char options[1024] = "";
    sscanf(text, "// %1023[^\n]", options);
    cl_int code = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    require("clCreateContext", code);
    const clock_t start = clock();
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &code);
    require("clCreateProgramWithSource", code);
    code = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (code != CL_SUCCESS)
        print_log(program, device);
    require("clBuildProgram", code);
    cl_kernel kernels[MAX_KERNELS];
    cl_uint count = 0;
    REQUIRE(clCreateKernelsInProgram, program, MAX_KERNELS, kernels, &count);
    for (cl_uint i = 0; i < count; i++)
        print_kernel(kernels[i], device);
    printf("@built in %.3f s of CPU time\n", (double)(clock() - start) / CLOCKS_PER_SEC);
}

int main(int argc, char **argv) {
    /* So that these lines keep their places among the compiler's, and survive its crashes. */
    setvbuf(stdout, NULL, _IONBF, 0);
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    REQUIRE(clGetPlatformIDs, 1, &platform, NULL);
    REQUIRE(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    describe(platform, device);
    for (int i = 1; i < argc; i++) {
        char *text = read_text(argv[i]);
        build(device, text);
        free(text);
    }
    return 0;
}
