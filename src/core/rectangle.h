/* Parts of an image. */
#ifndef STEREO_CORE_RECTANGLE_H
#define STEREO_CORE_RECTANGLE_H

#include "core/planes.h"

#define RECTANGLE_FORMAT "%dx%d%+d%+d"
#define RECTANGLE_VALUES(part) (part).width, (part).height, (part).x, (part).y

static inline stereo_rectangle rectangle_or_whole(stereo_rectangle part, extent size) {
    const bool is_set = part.width || part.height || part.x || part.y;
    return is_set ? part : (stereo_rectangle){size.width, size.height, 0, 0};
}

/* Whether it holds a pixel, and lies within an image of this size. */
static inline bool rectangle_fits(stereo_rectangle part, extent size) {
    return part.width > 0 && part.height > 0 && contains(size, part.x, part.y) &&
           part.width <= size.width - part.x && part.height <= size.height - part.y;
}

#endif
