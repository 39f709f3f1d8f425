/* What the second phase of training adds to a scene: things that real pairs have, and that a random
 * layout seldom makes. */
#pragma once

#include "layout.cuh"

__device__ void add_surface(Scene &scene, const Surface &surface) {
    if (scene.count < MAX_SURFACES)
        scene.surfaces[scene.count++] = surface;
}

__device__ Surface level_box(Random &random, const Style &style, Shape shape) {
    Surface s = random_object(random, style, shape);
    const float angle = 0.07f * random.normal();
    s.outline = BOX, s.cosine = cosf(angle), s.sine = sinf(angle);
    s.bump = s.fold = s.fold_shade = 0;
    return s;
}

__device__ Surface poster_on(const Surface &wall, Random &random, const Style &style, Shape shape) {
    Surface s = level_box(random, style, shape);
    s.slope_x = wall.slope_x, s.slope_y = wall.slope_y;
    s.disparity = wall.disparity + s.slope_x * (s.x - wall.x) + s.slope_y * (s.y - wall.y) + 0.1f;
    return s;
}

__device__ float burning_albedo(const Scene &scene, Random &random) {
    return random.log_uniform(1.2f, 3) / fminf(scene.cameras[0].gain, 1);
}

/* As white as a sky, but near: a strip of paint or a sunlit patch, on one of the walls. */
__device__ void add_glare(Scene &scene, Random &random, const Style &style, Shape shape) {
    for (const Surface *wall = scene.surfaces; wall->outline == ENDLESS; wall++) {
        Surface strip = poster_on(*wall, random, style, shape);
        strip.half_width = random.log_uniform(30, shape.width);
        strip.half_height = random.log_uniform(8, 50);
        strip.albedo = burning_albedo(scene, random);
        add_surface(scene, strip);
    }
}

/* Only its outline can be matched, and that belongs to the buildings. */
__device__ void burn_out_sky(Scene &scene, Random &random, const Style &style, Shape shape) {
    for (int left = 1 + random.below(3); left--;) {
        Surface building = level_box(random, style, shape);
        building.half_width = random.log_uniform(50, 320), building.half_height = shape.height;
        building.y = shape.height * random.uniform(1.1f, 1.5f);
        building.disparity = style.nearest * random.uniform(0.1f, 0.55f);
        building.slope_x *= 0.3f, building.slope_y = 0;
        building.shade_x = building.shade_y = 0;
        add_surface(scene, building);
    }
    const float backlight = random.chance(0.5f) ? random.log_uniform(0.2f, 0.8f) : 1;
    for (int i = 1; i < scene.count; i++)
        scene.surfaces[i].albedo *= backlight;
    Surface &sky = scene.surfaces[0];
    sky = {ENDLESS};
    sky.disparity = random.uniform(0, 2);
    sky.albedo = burning_albedo(scene, random);
    sky.right_gain = 1;
}

/* The walls share one paint, so that only shading and what hangs on them shows their depth. */
__device__ void plaster_walls(Scene &scene, Random &random, const Style &style, Shape shape) {
    const float albedo = random.uniform(0.3f, 0.8f), contrast = random.log_uniform(0.001f, 0.012f);
    for (Surface *wall = scene.surfaces; wall->outline == ENDLESS; wall++) {
        if (style.has_ground && wall == scene.surfaces + 1)
            continue;
        wall->albedo = albedo * expf(0.15f * random.normal());
        wall->contrast = contrast;
        wall->sheen *= 0.25f;
        wall->bump = wall->overlay_contrast = wall->highlight = wall->reflection = 0;
        for (int left = random.below(3); left--;)
            add_surface(scene, poster_on(*wall, random, style, shape));
    }
}

__device__ void add_table_top(Scene &scene, Random &random, const Style &style, Shape shape) {
    Surface top = level_box(random, style, shape);
    top.slope_y = random.uniform(0.15f, 0.9f) * fminf(style.nearest / 70, 1);
    top.slope_x *= 0.3f;
    top.half_width = random.log_uniform(60, 300);
    top.half_height = fminf(random.log_uniform(8, 60), 0.25f * style.nearest / top.slope_y);
    top.disparity = style.nearest * random.uniform(0.4f, 0.75f);
    add_surface(scene, top);
}

/* Leaves, twigs or railings: small things that look alike, at depths of their own. */
__device__ void add_cluster(Scene &scene, Random &random, const Style &style, Shape shape) {
    const Surface first = random_object(random, style, shape);
    const bool rods = random.chance(0.5f), parallel = rods && random.chance(0.5f);
    const float spread = random.uniform(20, 80), depth = random.log_uniform(0.01f, 0.12f);
    const float size = rods ? random.log_uniform(0.7f, 3) : random.log_uniform(4, 16);
    for (int left = 4 + random.below(9); left--;) {
        Surface s = first;
        s.outline = rods ? BOX : ELLIPSE;
        s.x += spread * random.normal(), s.y += spread * random.normal() * !parallel;
        s.half_width = size, s.half_height = rods ? 1.2f * spread : size * random.uniform(1, 2.5f);
        const float angle = random.uniform(0, 6.3f);
        if (!parallel)
            s.cosine = cosf(angle), s.sine = sinf(angle);
        s.disparity *= 1 + depth * random.normal();
        s.albedo *= expf(0.2f * random.normal());
        add_surface(scene, s);
    }
}

__device__ void add_details(Scene &scene, Random &random, const Style &style, Shape shape) {
    const bool has_sky = random.chance(style.street ? 0.35f : 0.1f);
    if (!has_sky && !style.street && random.chance(0.5f))
        plaster_walls(scene, random, style, shape);
    for (int left = style.street ? 0 : random.below(3); left--;)
        add_table_top(scene, random, style, shape);
    for (int left = random.below(4); left--;)
        add_cluster(scene, random, style, shape);
    if (has_sky)
        burn_out_sky(scene, random, style, shape);
    else if (random.chance(0.15f))
        add_glare(scene, random, style, shape);
    if (!has_sky && random.chance(0.65f))
        scene.lamp = {random.uniform(0.1f, 0.6f), 50 * random.normal() / style.nearest,
                      random.uniform(0, 100) / style.nearest,
                      random.log_uniform(4, 50) / style.nearest};
}
