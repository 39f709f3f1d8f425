/* Lays out a random scene in disparity space: a room or a street, objects, and two cameras. */
#pragma once

#include "common.cuh"

constexpr int MAX_SURFACES = 96, MAX_LAID_OUT = 44; /* the rest are for details.cuh */

__device__ inline uint64_t mix(uint64_t bits) { /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

struct Random {
    uint64_t state;

    __device__ float uniform(float low = 0, float high = 1) {
        return low + (high - low) * (mix(state += 0x9e3779b97f4a7c15) >> 40) / (1 << 24);
    }
    __device__ float log_uniform(float low, float high) {
        return low * powf(high / low, uniform());
    }
    __device__ float normal() {
        return 2 * (uniform() + uniform() + uniform()) - 3;
    }
    __device__ bool chance(float share) {
        return uniform() < share;
    }
    __device__ int below(int count) {
        return min((int)uniform(0, count), count - 1);
    }
};

enum Outline {
    ENDLESS,
    BOX,
    ELLIPSE,
    BLOB,
    WEDGE,
    LATTICE,
    FOLIAGE,
    FRAME
};

struct Surface {
    Outline outline;
    float x, y, cosine, sine, half_width, half_height, variation;
    float disparity, slope_x, slope_y; /* at the centre */
    float bump, bump_scale, fold, fold_shade;
    int field, texture, overlay;
    float to_texture[4], albedo, contrast, overlay_contrast, shade_x, shade_y, shadow;
    float sheen, highlight, reflection;
    float parallax; /* the share of its disparity that those three have */
    float right_gain;
};

struct Camera {
    float blur, sharpening, gamma, gain, vignette, unevenness, noise, noise_spread;
    int field;
};

/* A shadow's offset and softness are in pixels for each pixel of disparity that it falls. */
struct Lamp {
    float shadow, offset_x, offset_y, softness;
};

struct Scene {
    int count, shadow_field;
    float row_offset, roll, shadow_scale, shadow_hardness, shadow_shift;
    uint64_t noise_seed;
    Lamp lamp;
    Camera cameras[2];
    Surface surfaces[MAX_SURFACES];
};

/* What a scene's surfaces have in common. */
struct Style {
    float nearest, blank_share, gloss_share, relighting, texture_scale;
    bool street, has_ground; /* the ground is the second surface */
};

__device__ void paint(Surface &s, Random &random, const Style &style, float angle) {
    s.field = random.below(SMOOTH_FIELDS);
    s.texture = SMOOTH_FIELDS + random.below(TEXTURES);
    s.overlay = SMOOTH_FIELDS + random.below(TEXTURES);
    angle = random.chance(0.7f) ? angle + 1.5708f * random.below(2) : random.uniform(0, 6.3f);
    const float across = style.texture_scale * random.log_uniform(0.4f, 1.8f);
    const float along = across * random.log_uniform(0.7f, 1.5f);
    s.to_texture[0] = across * cosf(angle), s.to_texture[1] = across * sinf(angle);
    s.to_texture[2] = -along * sinf(angle), s.to_texture[3] = along * cosf(angle);
    s.albedo = random.log_uniform(0.14f, 0.85f);
    s.contrast = random.chance(style.blank_share) ? random.log_uniform(0.003f, 0.03f)
                                                  : random.log_uniform(0.03f, 0.45f);
    s.overlay_contrast = random.chance(0.5f) * random.log_uniform(0.005f, 0.25f);
    const float shading = random.log_uniform(0.0002f, 0.002f);
    s.shade_x = shading * random.normal(), s.shade_y = shading * random.normal();
    s.shadow = random.chance(0.35f) * random.uniform(0.05f, 0.7f);
    s.sheen = random.chance(0.6f) * random.log_uniform(0.003f, 0.08f);
    s.highlight = random.chance(style.gloss_share) * random.log_uniform(0.01f, 0.3f);
    s.reflection = random.chance(style.gloss_share) * random.log_uniform(0.01f, 0.4f);
    s.parallax = random.uniform(0, 0.95f);
    s.right_gain = expf(style.relighting * random.normal());
}

__device__ Surface random_object(Random &random, const Style &style, Shape shape) {
    const Outline outlines[] = {BOX,  BOX,   BOX,     BOX,     ELLIPSE, BLOB,
                                BLOB, WEDGE, LATTICE, FOLIAGE, BLOB,    FRAME};
    Surface s = {outlines[random.below(12)]};
    s.x = random.uniform(-30, shape.width + 30), s.y = random.uniform(-20, shape.height + 20);
    const float angle = random.chance(0.55f) ? 0.05f * random.normal() : random.uniform(0, 6.3f);
    s.cosine = cosf(angle), s.sine = sinf(angle);
    s.half_width = random.log_uniform(8, 160);
    s.half_height = s.half_width * random.log_uniform(0.4f, 2);
    if (random.chance(0.18f)) {
        s.outline = BOX;
        s.half_width = random.log_uniform(1, 9), s.half_height = random.uniform(30, 200);
    }
    s.variation = random.uniform();
    s.disparity = style.nearest * random.uniform(0.2f, 0.95f);
    const float slope = style.nearest / shape.width;
    s.slope_x = fminf(fmaxf(slope * random.normal() * random.log_uniform(0.05f, 2), -0.35f), 0.35f);
    s.slope_y = fminf(fmaxf(slope * random.normal() * random.log_uniform(0.05f, 2), -0.6f), 0.6f);
    s.bump = random.chance(0.4f) * random.log_uniform(0.2f, 2.5f) * fminf(style.nearest / 40, 1.2f);
    s.bump_scale = random.log_uniform(0.15f, 0.9f);
    if (random.chance(0.25f))
        s.fold = slope * random.uniform(0.1f, 1), s.fold_shade = 0.25f * random.normal();
    paint(s, random, style, angle);
    return s;
}

__device__ Surface random_wall(Random &random, const Style &style, Shape shape) {
    Surface s = random_object(random, style, shape);
    s.outline = ENDLESS;
    s.disparity = style.nearest * random.uniform(0.1f, 0.45f);
    s.bump *= random.chance(0.3f);
    s.fold = s.fold_shade = 0;
    s.slope_y *= random.chance(0.6f) ? 0.15f : 1;
    return s;
}

__device__ void choose_cameras(Scene &scene, Random &random, bool enlarged) {
    const float blur = enlarged ? random.uniform(1, 2.4f) : random.log_uniform(0.2f, 0.75f);
    const float sharpening = random.chance(0.25f) * random.uniform(0, 0.8f);
    const float gamma = random.log_uniform(0.6f, 1.2f);
    const float gain =
        random.chance(0.1f) ? random.uniform(0.2f, 0.7f) : random.uniform(0.8f, 1.5f);
    const float mismatch = random.log_uniform(0.005f, 0.2f), vignette = random.uniform(0, 0.3f);
    const float noise = enlarged || random.chance(0.2f) ? random.log_uniform(1, 3.5f)
                                                        : random.log_uniform(0.15f, 1);
    const float spread = random.chance(0.5f) * random.uniform(0, 0.5f);
    for (Camera &camera : scene.cameras)
        camera = {blur * random.log_uniform(0.85f, 1.18f),
                  sharpening,
                  gamma * expf(0.4f * mismatch * random.normal()),
                  gain * expf(mismatch * random.normal()),
                  vignette,
                  0.35f * mismatch,
                  noise,
                  spread,
                  random.below(SMOOTH_FIELDS)};
    const float misalignment = random.log_uniform(0.02f, 0.22f);
    scene.row_offset = misalignment * random.normal(), scene.roll = misalignment * random.normal();
    scene.noise_seed = mix(random.state + 1);
}

__device__ Style lay_out(Scene &scene, Random &random, Shape shape) {
    const bool street = random.chance(0.3f), enlarged = random.chance(0.05f);
    const bool relit = !street && random.chance(0.15f);
    Style style = {street || random.chance(0.6f) ? random.uniform(35, 115)
                                                 : random.log_uniform(8, 50),
                   random.uniform(0.08f, 0.45f),
                   street ? 0.3f : 0.13f,
                   relit ? 0.3f : 0.015f,
                   enlarged ? 0.4f : 1,
                   street};
    scene.shadow_field = random.below(SMOOTH_FIELDS);
    scene.shadow_scale = random.log_uniform(0.1f, 0.8f);
    scene.shadow_hardness = random.log_uniform(1, 30);
    scene.shadow_shift = relit * random.uniform(-40, 40);
    scene.lamp = {};
    choose_cameras(scene, random, enlarged);
    int count = 0;

    Surface back = random_wall(random, style, shape);
    back.slope_x *= street ? 0 : 0.25f, back.slope_y *= street ? 0 : 0.25f;
    back.disparity = 1 + style.nearest * random.uniform(0, street ? 0.06f : 0.35f);
    if (street && random.chance(0.6f)) { /* sky */
        back.albedo = random.uniform(0.6f, 1.5f), back.contrast = random.log_uniform(0.001f, 0.03f);
        back.bump = back.shadow = back.overlay_contrast = back.reflection = back.highlight = 0;
    }
    scene.surfaces[count++] = back;

    Surface ground = random_wall(random, style, shape);
    ground.y = shape.height * random.uniform(0.2f, street ? 0.55f : 0.8f);
    ground.disparity *= !street;
    ground.slope_y = (style.nearest - ground.disparity) * random.uniform(0.4f, 1);
    ground.slope_y = fminf(ground.slope_y / (shape.height - ground.y), 0.55f);
    ground.slope_x *= 0.15f, ground.bump *= 0.3f;
    const float foreshortening = random.log_uniform(0.25f, 1);
    ground.to_texture[0] *= foreshortening, ground.to_texture[2] *= foreshortening;
    style.has_ground = street || random.chance(0.7f);
    if (style.has_ground)
        scene.surfaces[count++] = ground;

    for (int side = -1; side <= 1; side += 2) {
        Surface wall = random_wall(random, style, shape);
        if (street) {
            wall.x = shape.width * (0.5f + side * random.uniform(0, 0.3f));
            wall.disparity = back.disparity;
            wall.slope_x = side * random.uniform(0.03f, 0.2f), wall.slope_y = 0;
        }
        if (random.chance(0.5f))
            scene.surfaces[count++] = wall;
    }

    const int total = count + (int)random.uniform(6, MAX_LAID_OUT - count);
    while (count < total) {
        Surface s = random_object(random, style, shape);
        if (style.has_ground &&
            random.chance(street ? 0.85f : 0.3f)) { /* it stands on the ground */
            const float foot = random.uniform(ground.y, shape.height + 10);
            const float size = street ? 0.25f + (foot - ground.y) / shape.height : 1;
            s.half_width = fmaxf(s.half_width * size, 1), s.half_height *= size;
            s.y = foot - 0.8f * s.half_height;
            s.disparity = ground.disparity + ground.slope_y * (foot - ground.y) + 1;
            s.slope_y *= 0.3f;
        }
        scene.surfaces[count++] = s;
    }
    scene.count = count;
    return style;
}
