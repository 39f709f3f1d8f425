/* Matches a pair in the caller's own OpenCL context, queue and buffers.
 * cc opencl_buffers.c $(pkg-config --cflags --libs stereo OpenCL) */
#include <stdio.h>
#include <stdlib.h>

#include <stereo/opencl.h>

enum {
    WIDTH = 320,
    HEIGHT = 240,
    PIXELS = WIDTH * HEIGHT,
    SHIFT = 12
};

static void require(int succeeded, const char *message) {
    if (succeeded)
        return;
    fprintf(stderr, "%s\n", message);
    exit(1);
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device = NULL;
    require(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS &&
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS,
            "no OpenCL device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

    /* In a real pipeline, an earlier kernel in the queue fills the images. */
    static uint8_t noise[PIXELS + SHIFT];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)rand();
    stereo_opencl_frame frame = {
        .size = sizeof frame,
        .left = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, PIXELS, noise, NULL),
        .right = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, PIXELS, noise + SHIFT, NULL),
        .disparity =
            clCreateBuffer(context, CL_MEM_READ_WRITE, PIXELS * sizeof(float), NULL, NULL)};

    stereo_error error;
    stereo_params params = {.size = sizeof params};
    stereo_config config = {.size = sizeof config, .width = WIDTH, .height = HEIGHT};
    stereo_matcher *matcher = NULL;
    require(!stereo_params_preset(&params, STEREO_METHOD_SAD, STEREO_PRESET_RAW, &error) &&
                !stereo_opencl_matcher_create(&config, &params, queue, &matcher, &error) &&
                !stereo_opencl_enqueue(matcher, &frame, &error),
            error.message);

    /* Whatever comes next in the queue sees the map. */
    float centre = 0;
    size_t offset = (HEIGHT / 2 * WIDTH + WIDTH / 2) * sizeof centre;
    require(clEnqueueReadBuffer(queue, frame.disparity, CL_TRUE, offset, sizeof centre, &centre, 0,
                                NULL, NULL) == CL_SUCCESS,
            "cannot read the map");
    printf("disparity at the centre: %.0f\n", centre);

    stereo_matcher_destroy(matcher);
    clReleaseMemObject(frame.left);
    clReleaseMemObject(frame.right);
    clReleaseMemObject(frame.disparity);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
