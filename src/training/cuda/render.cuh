/* Renders a scene's two views, and passes them through their cameras. */
#pragma once

#include "layout.cuh"

struct Textures {
    const float *texels;

    __device__ float at(int index, float u, float v) const {
        constexpr int LAST = TEXTURE_SIDE - 1;
        const int x = (int)floorf(u), y = (int)floorf(v);
        const float *texture = texels + (size_t)index * TEXTURE_SIDE * TEXTURE_SIDE;
        const float *upper = texture + (y & LAST) * TEXTURE_SIDE;
        const float *lower = texture + ((y + 1) & LAST) * TEXTURE_SIDE;
        u -= x, v -= y;
        return (upper[x & LAST] * (1 - u) + upper[(x + 1) & LAST] * u) * (1 - v) +
               (lower[x & LAST] * (1 - u) + lower[(x + 1) & LAST] * u) * v;
    }
};

/* From here on, x and y are in the left view and relative to the surface's centre. */
__device__ float past_fold(const Surface &s, float x, float y) {
    return x * s.cosine + y * s.sine - (s.variation - 0.5f) * s.half_width;
}

__device__ float relief(const Surface &s, Textures textures, float x, float y) {
    const float bump =
        s.bump ? s.bump * textures.at(s.field, x * s.bump_scale + s.x, y * s.bump_scale) : 0;
    return bump - s.fold * fabsf(past_fold(s, x, y));
}

__device__ bool covers(const Surface &s, Textures textures, float x, float y) {
    if (s.outline == ENDLESS)
        return true;
    const float across = x * s.cosine + y * s.sine, along = y * s.cosine - x * s.sine;
    const float u = across / s.half_width, v = along / s.half_height;
    const float square = fmaxf(fabsf(u), fabsf(v)), round = u * u + v * v, p = s.variation;
    if (square > 1)
        return false;
    switch (s.outline) {
    case ELLIPSE:
        return round < 1;
    case BLOB:
        return round + 0.35f * textures.at(s.field, u * (8 + 50 * p), v * (8 + 50 * p)) < 0.6f;
    case WEDGE:
        return fabsf(u) < (v + 1) * 0.5f * (1 - p) + 0.7f * p;
    case LATTICE:
        return fmodf(across + 999, 12 + 50 * p) < 3 + 12 * p ||
               fmodf(along + 999, 20 + 85 * p) < 2.5f + 10 * p;
    case FOLIAGE:
        return round < 1 &&
               textures.at(s.field, across * (1 + 5 * p), along * (1 + 5 * p)) > round - 0.3f;
    case FRAME:
        return square > 0.6f + 0.3f * p;
    default:
        return true;
    }
}

struct Hit {
    const Surface *surface;
    float x, y, disparity;
};

/* The nearest surface at a point of a view. The first surface is endless, so there is one. */
__device__ Hit trace(const Scene &scene, Textures textures, bool right, float column, float row) {
    Hit hit = {scene.surfaces, 0, 0, -1e9f};
    for (const Surface *s = scene.surfaces; s < scene.surfaces + scene.count; s++) {
        const float y = row - s->y, level = s->disparity + s->slope_y * y;
        const float flat = right ? (column - s->x + level) / (1 - s->slope_x) : column - s->x;
        const float radius = 1.5f * (s->half_width + s->half_height) + 12;
        if (s->outline != ENDLESS && flat * flat + y * y > radius * radius)
            continue;
        float x = flat;
        for (int i = 0; right && (s->bump || s->fold) && i < 4; i++)
            x = flat + relief(*s, textures, x, y) / (1 - s->slope_x);
        if (!covers(*s, textures, x, y))
            continue;
        const float disparity = level + s->slope_x * x + relief(*s, textures, x, y);
        if (disparity > hit.disparity)
            hit = {s, x, y, disparity};
    }
    return hit;
}

/* The share of the lamp's light that passes nearer objects, each taken as a box with soft edges. */
__device__ float lamp_light(const Scene &scene, Hit hit) {
    const Lamp lamp = scene.lamp;
    float cover = 0;
    for (const Surface *s = scene.surfaces; lamp.shadow && s < scene.surfaces + scene.count; s++) {
        const float fall = s->disparity - hit.disparity;
        if (s == hit.surface || s->outline == ENDLESS || s->outline > WEDGE || fall <= 0)
            continue;
        const float x = hit.x + hit.surface->x - s->x - lamp.offset_x * fall;
        const float y = hit.y + hit.surface->y - s->y - lamp.offset_y * fall;
        const float softness = 0.5f + lamp.softness * fall;
        const auto within = [=](float at, float half) {
            return (tanhf((at + half) / softness) - tanhf((at - half) / softness)) / 2;
        };
        cover += fminf(fall / 2, 1) * (1 - cover) *
                 within(x * s->cosine + y * s->sine, s->half_width) *
                 within(y * s->cosine - x * s->sine, s->half_height);
    }
    return 1 - lamp.shadow * cover;
}

__device__ float shade(const Scene &scene, Textures textures, bool right, Hit hit) {
    const Surface &s = *hit.surface;
    const float u = s.to_texture[0] * hit.x + s.to_texture[1] * hit.y;
    const float v = s.to_texture[2] * hit.x + s.to_texture[3] * hit.y;
    const float x = hit.x + s.x, y = hit.y + s.y;
    const float mirrored = x - right * hit.disparity * (1 - s.parallax);
    float exponent = s.contrast * textures.at(s.texture, u + s.x, v) +
                     s.overlay_contrast * textures.at(s.overlay, 0.7f * v, 0.7f * u) +
                     s.shade_x * hit.x + s.shade_y * hit.y +
                     s.sheen * textures.at(s.field, 0.3f * mirrored + 200, 0.3f * y) +
                     s.fold_shade * (past_fold(s, hit.x, hit.y) > 0);
    if (s.reflection)
        exponent += s.reflection * textures.at(s.overlay, 0.5f * mirrored + 31, 0.8f * y + 150) *
                    fmaxf(textures.at(s.field, 0.5f * x, 0.5f * y), 0);
    const float cover =
        textures.at(scene.shadow_field, (x + right * scene.shadow_shift) * scene.shadow_scale,
                    y * scene.shadow_scale);
    const float light =
        (1 - s.shadow / (1 + expf(-cover * scene.shadow_hardness))) * lamp_light(scene, hit);
    const float glint = fmaxf(textures.at(s.field, 0.6f * mirrored + 77, 0.6f * y) - 0.8f, 0);
    return s.albedo * expf(exponent) * light * (right ? s.right_gain : 1) +
           s.highlight * glint * glint;
}

/* The mean of four samples. */
__device__ float radiance_at(const Scene &scene, Textures textures, bool right, int x, float y) {
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        const float column = x + (i - 1.5f) / 4, row = y + ((i * 2 + 1 - (i > 1) * 5) - 1.5f) / 4;
        sum += shade(scene, textures, right, trace(scene, textures, right, column, row));
    }
    return sum / 4;
}

__device__ float blurred(const float *image, Shape shape, int pixel, float sigma) {
    const int radius = (int)(2.5f * sigma + 0.7f), x = shape.x(pixel), y = shape.y(pixel);
    image += pixel - y * shape.width - x;
    float sum = 0, total = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            const float weight = expf(-0.5f * (dx * dx + dy * dy) / (sigma * sigma));
            sum += weight * image[clamp(y + dy, 0, shape.height - 1) * shape.width +
                                  clamp(x + dx, 0, shape.width - 1)];
            total += weight;
        }
    return sum / total;
}

/* Of deviation 1. Demosaicing spreads a share of each pixel's noise to its neighbours. */
__device__ float noise_at(uint64_t seed, Shape shape, int pixel, float spread) {
    float sum = 0;
    for (int i = 0; i < 9; i++) {
        const int dx = i % 3 - 1, dy = i / 3 - 1;
        Random random = {mix(seed + pixel + dy * shape.width + dx)};
        sum += random.normal() * (dx ? spread : 1) * (dy ? spread : 1);
    }
    return sum / (1 + 2 * spread * spread);
}

__device__ float expose(const Scene &scene, Textures textures, bool right, const float *radiance,
                        Shape shape, int pixel) {
    const Camera &camera = scene.cameras[right];
    float value = blurred(radiance, shape, pixel, camera.blur);
    if (camera.sharpening)
        value += camera.sharpening * (value - blurred(radiance, shape, pixel, camera.blur + 0.7f));
    const float u = (float)shape.x(pixel) / shape.width - 0.5f;
    const float v = (float)shape.y(pixel) / shape.height - 0.5f;
    value = powf(fmaxf(value, 1e-4f), camera.gamma) * camera.gain *
            expf(camera.unevenness * textures.at(camera.field, 110 * u + 300 * right, 70 * v) -
                 camera.vignette * (u * u + v * v));
    const float noise = noise_at(scene.noise_seed, shape, pixel, camera.noise_spread);
    return fminf(fmaxf(roundf(255 * value + noise * camera.noise * (0.6f + fminf(value, 1))), 0),
                 255);
}
