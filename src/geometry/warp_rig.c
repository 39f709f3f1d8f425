#include "geometry/warp_rig.h"

#include <string.h>

#include "core/integer.h"

warped_view warped_view_of(const row_warp *warp, stereo_rectangle window) {
    double first = window.y, last = window.y + window.height - 1;
    const double top = first, bottom = last;
    for (int x = window.x; x < window.x + window.width; x++) {
        first = fmin(first, row_warp_row(warp, 0, (image_point){x, top}));
        last = fmax(last, row_warp_row(warp, 0, (image_point){x, bottom}));
    }
    return (warped_view){*warp, window, first, bottom > top ? (last - first) / (bottom - top) : 1};
}

typedef struct view_source {
    const warped_view *view;
    int index;
} view_source;

static bool locate(const void *context, image_point place, image_point *pixel) {
    const view_source *source = context;
    const warped_view *view = source->view;
    place.y = view->first_row + (place.y - view->window.y) * view->row_step;
    return row_warp_source(&view->warp, source->index, place, pixel);
}

bool warp_rig_build(stereo_rig *rig, const warped_view *view) {
    rig->info = (stereo_rig_info){
        .size = sizeof rig->info, .width = view->window.width, .height = view->window.height};
    for (int i = 0; i < 2; i++) {
        const view_source source = {view, i};
        const mesh_mapping mapping = {view->warp.size, locate, &source};
        if (!mesh_build_mapped(&rig->views[i], &mapping, view->window, false, &rig->memory))
            return false;
        rig->info.warps |= rig->views[i].warps;
    }
    return true;
}

/* The view's row for a pixel of the window. The outermost rows look a little inwards, so that
 * rounding does not take them into the border. */
static double row_in_view(const warped_view *view, int x, int y) {
    const stereo_rectangle window = view->window;
    const double inner = fmax(fmin(y, window.height - 1.5), 0.5);
    const image_point pixel = {window.x + x, window.y + inner};
    return (row_warp_row(&view->warp, 0, pixel) - view->first_row) / view->row_step;
}

/* Inlined, so that each size of sample gets a plain copy. */
__attribute__((always_inline)) static inline void
unwarp_row(const warped_view *view, const char *plane, size_t bytes, int y, char *out) {
    const int width = view->window.width, last = view->window.height - 1;
    double row = row_in_view(view, 0, y);
    for (int left = 0; left < width; left += MESH_CELL) {
        const double slope = (row_in_view(view, left + MESH_CELL, y) - row) / MESH_CELL;
        for (int x = left; x < min_int(left + MESH_CELL, width); x++) {
            const size_t nearest = clamp_int((int)(row + 0.5), 0, last);
            memcpy(out + x * bytes, plane + (nearest * width + x) * bytes, bytes);
            row += slope;
        }
    }
}

void unwarp_plane(const warped_view *view, const void *plane, size_t sample_bytes, void *out) {
    for (int y = 0; y < view->window.height; y++) {
        char *row = (char *)out + (size_t)y * view->window.width * sample_bytes;
        if (sample_bytes == sizeof(float))
            unwarp_row(view, plane, sizeof(float), y, row);
        else if (sample_bytes == sizeof(int16_t))
            unwarp_row(view, plane, sizeof(int16_t), y, row);
        else
            unwarp_row(view, plane, 1, y, row);
    }
}
