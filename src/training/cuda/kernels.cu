/* What kernels.py calls, and compiles with its constants. Each function returns a CUDA status. */
#include "details.cuh"
#include "filters.cuh"
#include "render.cuh"

static_assert(sizeof(Scene) <= SCENE_BYTES, "kernels.py must make more room");

extern "C" int draw_scenes(cudaStream_t stream, const Shape *size, const uint64_t *seed,
                           const float *texels, Scene *scenes, float *radiance, float *images,
                           float *disparities) {
    const Shape shape = *size;
    const Textures textures = {texels};
    const int pixels = shape.pixels(), area = shape.height * shape.width;
    for_each_warp(stream, shape.batch, [=] __device__(int index, int lane) {
        if (lane)
            return;
        Random random = {mix(mix(*seed) + index)};
        const Style style = lay_out(scenes[index], random, shape);
        if (DETAILS)
            add_details(scenes[index], random, style, shape);
    });
    for_each(stream, 2 * pixels, [=] __device__(int pixel) {
        const Scene &scene = scenes[pixel % pixels / area];
        const bool right = pixel >= pixels;
        const int x = shape.x(pixel), y = shape.y(pixel);
        const float offset = scene.row_offset + scene.roll * ((float)x / shape.width - 0.5f);
        radiance[pixel] = radiance_at(scene, textures, right, x, y + right * offset);
        disparities[pixel] = trace(scene, textures, right, x, y).disparity;
    });
    for_each(stream, 2 * pixels, [=] __device__(int pixel) {
        const Scene &scene = scenes[pixel % pixels / area];
        images[pixel] = expose(scene, textures, pixel >= pixels, radiance, shape, pixel);
    });
    return cudaGetLastError();
}

extern "C" int aggregate(cudaStream_t stream, const Shape *size, const float *image,
                         const uint32_t *descriptors, Span<uint8_t> *costs, uint16_t *choices,
                         uint8_t *lowest) {
    const Shape shape = *size;
    const Paths paths = {costs, choices, lowest};
    for_each_warp(stream, count_lines(shape), [=] __device__(int index, int lane) {
        follow_line(shape, line_at(shape, index), lane, image, descriptors, paths);
    });
    return cudaGetLastError();
}

extern "C" int dense_maps(cudaStream_t stream, const Shape *size, const float *image,
                          const Span<uint8_t> *costs, int *measured, int *filled, int *spare,
                          int *other_spare) {
    const Shape shape = *size;
    for_each_warp(stream, shape.pixels(), [=] __device__(int pixel, int lane) {
        select_winner(sums_at(shape, costs, pixel, lane), lane, measured[pixel], spare[pixel]);
    });
    check_left_right(stream, shape, measured, spare, other_spare);
    drop_blank_areas(stream, shape, image, measured);
    remove_speckles(stream, shape, measured, spare, other_spare);
    for_each(stream, shape.pixels(), [=] __device__(int pixel) {
        spare[pixel] = filled_at(measured + pixel - shape.x(pixel), shape.width, shape.x(pixel));
    });
    median_pass(stream, shape, image, measured, 4, spare, filled);
    median_pass(stream, shape, image, measured, 2, filled, spare);
    median_pass(stream, shape, image, measured, 1, spare, filled);
    return cudaGetLastError();
}

extern "C" int bit_gradients(cudaStream_t stream, const Shape *size, const uint32_t *descriptors,
                             Span<uint8_t> *costs, uint16_t *choices, uint8_t *lowest,
                             const float *truth, const float *weight, Span<float> *of_sums,
                             float *of_costs, float *of_bits) {
    const Shape shape = *size;
    const Paths paths = {costs, choices, lowest};
    const int pixels = shape.pixels();
    for_each_warp(stream, pixels, [=] __device__(int pixel, int lane) {
        of_sums[(size_t)pixel * WARP + lane] =
            gradient_of_sums(sums_at(shape, costs, pixel, lane), lane, truth[pixel], weight[pixel]);
    });
    for_each_warp(stream, count_lines(shape), [=] __device__(int index, int lane) {
        retrace_line(shape, line_at(shape, index), lane, paths, of_sums, of_costs);
    });
    for_each_warp(stream, 2 * pixels, [=] __device__(int pixel, int lane) {
        of_bits[(size_t)pixel * WARP + lane] =
            gradient_of_bit(shape, pixel >= pixels, pixel % pixels, lane, descriptors, of_costs);
    });
    return cudaGetLastError();
}
