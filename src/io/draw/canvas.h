/* A colour picture for people: a map, with a strip for its legend below. */
#ifndef STEREO_IO_DRAW_CANVAS_H
#define STEREO_IO_DRAW_CANVAS_H

#include "io/output.h"

/* The legend is laid out in units, which are one or more pixels wide. */
enum {
    MARGIN = 4,
    BAR_HEIGHT = 8,
    KEY_WIDTH = 48
};

typedef struct colour {
    uint8_t channel[3];
} colour;

static const colour INVALID = {{0, 0, 0}}, INK = {{20, 20, 20}}, PAPER = {{245, 245, 245}};

typedef struct canvas {
    int width, height, unit;
    int step;               /* a huge map is thinned out: one pixel in so many is shown, each way */
    int bar_top, label_top; /* the legend's two lines */
    colour *pixels;
} canvas;

/* Fails only for lack of memory. */
bool canvas_begin(canvas *picture, int map_width, int map_height, int legend_width);

void canvas_fill(canvas *picture, int left, int top, int width, int height, colour paint);
void canvas_text(canvas *picture, int centre, int top, const char *text);

/* A labelled patch of colour. The legend has one place for each KEY_WIDTH. */
void canvas_key(canvas *picture, int place, colour paint, const char *label);

/* Writes a PNG or JPEG, by the ending, and frees the picture. Fails with errno set. */
bool canvas_finish(canvas *picture, const output_file *file);

#endif
