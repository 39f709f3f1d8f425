/* stereo_pair_synthesize: slanted, textured surfaces that hide one another, some nearly blank,
 * with sensor noise. */
#include <math.h>
#include <string.h>

#include "io/arguments.h"
#include "io/image/pair.h"

/* An elliptic piece of a plane. Positions are shares of the left view's size, and disparities
 * shares of the range. */
typedef struct surface {
    float centre_x, centre_y, radius_x, radius_y;
    float disparity, slope_x, slope_y; /* at the centre, and its change across the whole view */
    float brightness, contrast;        /* in grey levels */
} surface;

/* From back to front. */
static const surface SCENE[] = {
    {0.50F, 0.50F, 1000, 1000, 0.12F, 0.06F, 0.04F, 130, 50},   /* wall */
    {0.70F, 0.00F, 0.35F, 0.22F, 0.14F, 0.06F, 0.04F, 215, 1},  /* blank sky */
    {0.50F, 1.00F, 2.00F, 0.38F, 0.55F, 0.02F, 0.95F, 100, 35}, /* ground */
    {0.18F, 0.45F, 0.13F, 0.30F, 0.42F, -0.30F, 0.00F, 150, 70},
    {0.48F, 0.50F, 0.12F, 0.20F, 0.38F, 0.20F, 0.10F, 60, 8}, /* weak texture */
    {0.80F, 0.58F, 0.11F, 0.25F, 0.60F, 0.25F, -0.10F, 120, 90},
    {0.62F, 0.50F, 0.008F, 0.48F, 0.70F, 0.00F, 0.05F, 50, 40}, /* pole */
    {0.36F, 0.80F, 0.08F, 0.16F, 0.85F, 0.10F, 0.10F, 170, 60},
};

/* The range of disparities, and the view being painted. */
typedef struct painter {
    int width, height;
    float lowest, span;
    float parallax; /* 0 for the left view, 1 for the right */
} painter;

static uint32_t hash(uint32_t x, uint32_t y, uint32_t seed) {
    uint32_t mixed = x * 0x9e3779b1U ^ y * 0x85ebca77U ^ seed * 0xc2b2ae3dU;
    mixed = (mixed ^ mixed >> 15) * 0x2c1b3c6dU;
    return mixed ^ mixed >> 13;
}

/* From -1 to 1. */
static float lattice(int x, int y, uint32_t seed) {
    return (float)(hash((uint32_t)x, (uint32_t)y, seed) & 0xffff) / 32768 - 1;
}

/* Interpolates the lattice. x and y are not negative. */
static float smooth_noise(float x, float y, uint32_t seed) {
    int column = (int)x, row = (int)y;
    float across = x - (float)column, down = y - (float)row;
    float upper =
        lattice(column, row, seed) * (1 - across) + lattice(column + 1, row, seed) * across;
    float lower =
        lattice(column, row + 1, seed) * (1 - across) + lattice(column + 1, row + 1, seed) * across;
    return upper * (1 - down) + lower * down;
}

static float texture(float x, float y, uint32_t seed) {
    x += STEREO_MAX_SIDE; /* the right view can see past the left one's edge */
    return 0.4F * smooth_noise(x / 2.5F, y / 2.5F, seed) +
           0.6F * smooth_noise(x / 13, y / 13, ~seed);
}

static void paint_surface(const painter *view, uint32_t index, int y, uint8_t *row) {
    const surface *shape = &SCENE[index];
    float width = (float)view->width, down = (float)y / (float)view->height - shape->centre_y;
    if (fabsf(down) >= shape->radius_y)
        return;
    float half = shape->radius_x * sqrtf(1 - powf(down / shape->radius_y, 2));

    /* Along this row, x in this view = stretch * x in the left view - shift. */
    float at_edge = shape->disparity + shape->slope_y * down - shape->slope_x * shape->centre_x;
    float shift = view->parallax * (view->lowest + view->span * at_edge);
    float stretch = 1 - view->parallax * view->span * shape->slope_x / width;
    int first = (int)fmaxf(stretch * (shape->centre_x - half) * width - shift, 0);
    int end = (int)fminf(stretch * (shape->centre_x + half) * width - shift, width);
    for (int x = first; x < end; x++) {
        float pattern = texture(((float)x + shift) / stretch, (float)y, index);
        row[x] = (uint8_t)(shape->brightness + shape->contrast * pattern);
    }
}

/* NULL for lack of memory. */
static stereo_image *paint_view(const painter *view) {
    stereo_image *picture =
        image_create(view->width, view->height, STEREO_LAYOUT_GREY, STEREO_SAMPLE_UINT8);
    const uint32_t surfaces = sizeof SCENE / sizeof *SCENE;
    for (int y = 0; picture && y < view->height; y++) {
        uint8_t *row = memset(image_row(picture, y), 0, image_row_bytes(picture));
        for (uint32_t index = 0; index < surfaces; index++)
            paint_surface(view, index, y, row);
        for (int x = 0; x < view->width; x++) /* sensor noise, which the views do not share */
            row[x] += hash((uint32_t)x, (uint32_t)y, surfaces + (uint32_t)view->parallax) % 5;
    }
    return picture;
}

stereo_status stereo_pair_synthesize(int width, int height, int min_disparity, int disparities,
                                     stereo_pair **pair, stereo_error *error) {
    if (!pair)
        return missing_argument("place for the pair", error);
    *pair = NULL;
    if (width < 1 || height < 1 || !size_within_limits((uint64_t)width, (uint64_t)height))
        return FAIL(error, STEREO_ERROR_ARGUMENT,
                    "a pair cannot be %dx%d; use 1 to %d pixels a side and at most %d megapixels",
                    width, height, STEREO_MAX_SIDE, STEREO_MAX_PIXELS / 1000000);
    if (check_range("min_disparity", min_disparity, -STEREO_DISPARITY_LIMIT, STEREO_DISPARITY_LIMIT,
                    error) ||
        check_range("disparities", disparities, 1, STEREO_MAX_DISPARITIES, error))
        return STEREO_ERROR_ARGUMENT;
    painter left = {.width = width,
                    .height = height,
                    .lowest = (float)min_disparity,
                    .span = fminf((float)disparities - 1, (float)width / 2)};
    painter right = left;
    right.parallax = 1;
    return pair_adopt(paint_view(&left), paint_view(&right), pair, error);
}
