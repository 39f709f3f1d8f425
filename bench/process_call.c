/* The C side of python_overhead.py: a module that times stereo_process on a reused processor. */
#include <time.h>

#include <stereo/parameters.h>
#include <stereo/processor.h>

STEREO_API stereo_processor *create_processor(const char *method, unsigned outputs);
STEREO_API double time_process(stereo_processor *processor, const uint8_t *left,
                               const uint8_t *right, int width, int height);

static double thread_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

stereo_processor *create_processor(const char *method, unsigned outputs) {
    const stereo_setting settings[] = {{"method", method}, {"disparities", "64"}};
    const stereo_config config = {
        .size = sizeof config, .backend = STEREO_BACKEND_CPU, .threads = 1};
    const stereo_processor_options options = {
        .size = sizeof options, .config = &config, .outputs = outputs};
    stereo_params params = {.size = sizeof params};
    stereo_processor *processor = NULL;
    if (stereo_params_parse(&params, settings, 2, NULL) == STEREO_OK)
        stereo_processor_create(&params, &options, &processor, NULL);
    return processor;
}

/* Milliseconds of CPU time, or -1 after a failure. */
double time_process(stereo_processor *processor, const uint8_t *left, const uint8_t *right,
                    int width, int height) {
    const stereo_image views[] = {
        {.size = sizeof *views, .width = width, .height = height, .pixels = left},
        {.size = sizeof *views, .width = width, .height = height, .pixels = right}};
    const stereo_pair pair = {
        .size = sizeof pair, .left = &views[0], .right = &views[1], .skip_diagnosis = 1};
    const stereo_result *result;
    const double start = thread_ms();
    const stereo_status status = stereo_process(processor, &pair, &result, NULL);
    stereo_result_release(result);
    return status ? -1 : thread_ms() - start;
}
