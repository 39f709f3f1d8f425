/* What the clients share. They are users' programs, recorded with each release. They print
 * checksums of what the libraries give them, and must print the same on all later libraries. */
#ifndef STEREO_TESTS_CLIENT_H
#define STEREO_TESTS_CLIENT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stereo/stereo.h>

enum {
    WIDTH = 160,
    HEIGHT = 96,
    GUARD_BYTES = 64
};

/* A struct with the caller's other memory behind it, which a library with a longer struct must
 * neither read nor write. */
// NOLINTBEGIN(bugprone-macro-parentheses): it declares `name`
#define GUARDED(type, name)                                                                        \
    struct {                                                                                       \
        type it;                                                                                   \
        unsigned char guard[GUARD_BYTES];                                                          \
    } name;                                                                                        \
    memset(&(name), 0xa5, sizeof(name));                                                           \
    memset(&(name).it, 0, sizeof(name).it);                                                        \
    (name).it.size = sizeof(name).it
// NOLINTEND(bugprone-macro-parentheses)

#define GUARD_OF(name) checksum((name).guard, GUARD_BYTES)

static uint8_t left[HEIGHT][WIDTH], right[HEIGHT][WIDTH];
static uint16_t deep_left[HEIGHT][WIDTH], deep_right[HEIGHT][WIDTH];
static stereo_error error;

static void check(stereo_status status) {
    if (status == STEREO_OK)
        return;
    printf("%s\n", error.message);
    exit(1);
}

static unsigned checksum(const void *data, size_t bytes) {
    uint32_t sum = 2166136261u;
    for (size_t i = 0; i < bytes; i++)
        sum = (sum ^ ((const uint8_t *)data)[i]) * 16777619u;
    return sum;
}

static uint8_t texture(int x, int y) {
    const uint8_t cell[] = {x / 3, y / 3, 1, 2}, pixel[] = {x, y, 3, 4};
    return (uint8_t)((checksum(cell, sizeof cell) >> 9) % 200 +
                     (checksum(pixel, sizeof pixel) >> 9) % 40);
}

/* A box at disparity 14 before a wall at 5. */
static void draw_pair(void) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            left[y][x] = texture(x, y);
            right[y][x] = texture(x + (x > 50 && x < 110 && y > 20 && y < 70 ? 14 : 5), y);
            deep_left[y][x] = (uint16_t)(left[y][x] << 4 | (x & 15));
            deep_right[y][x] = (uint16_t)(right[y][x] << 4 | (y & 15));
        }
}

#endif
