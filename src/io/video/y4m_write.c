#include <endian.h>
#include <stdlib.h>

#include "core/integer.h"
#include "io/draw/preview.h"
#include "io/video/y4m.h"

static size_t plane_samples(const y4m_writer *writer) {
    return (size_t)writer->width * (size_t)writer->height;
}

static size_t frame_bytes(const y4m_writer *writer) {
    return plane_samples(writer) * (writer->preview.pixels ? 3 : sizeof(uint16_t));
}

bool y4m_write_header(y4m_writer *writer, FILE *file, const y4m_reader *source,
                      const disparity_map *map, bool as_preview) {
    *writer = (y4m_writer){.file = file, .width = map->width, .height = map->height};
    if (as_preview) {
        if (!preview_begin_video(&writer->preview, map))
            return false;
        /* Most video codecs take only even sides. */
        writer->width = round_up(writer->preview.width, 2);
        writer->height = round_up(writer->preview.height, 2);
    }
    writer->planes = malloc(frame_bytes(writer));
    return writer->planes &&
           fprintf(file, "YUV4MPEG2 W%d H%d F%d:%d Ip A%d:%d %s\n", writer->width, writer->height,
                   source->rate.numerator, source->rate.denominator, source->aspect.numerator,
                   source->aspect.denominator,
                   as_preview ? "C444 XCOLORRANGE=LIMITED" : "Cmono16 XCOLORRANGE=FULL") > 0;
}

static void encode_values(const disparity_map *map, uint16_t *plane) {
    png_encoding encoding = png_encoding_for(map);
    for (size_t i = 0, count = disparity_pixels(map); i < count; i++)
        plane[i] = htole16(png_encode_value(encoding, map->values[i]));
}

/* BT.601 in limited range, which is what readers take the format to hold. */
static void encode_colours(const y4m_writer *writer) {
    const canvas *picture = &writer->preview;
    uint8_t *luma = writer->planes, *cb = luma + plane_samples(writer);
    uint8_t *cr = cb + plane_samples(writer);
    for (int y = 0, width = writer->width, last_x = picture->width - 1; y < writer->height; y++) {
        const colour *row =
            picture->pixels + (size_t)min_int(y, picture->height - 1) * (size_t)picture->width;
        for (int x = 0; x < width; x++) {
            const uint8_t *rgb = row[min_int(x, last_x)].channel;
            int red = rgb[0], green = rgb[1], blue = rgb[2];
            *luma++ = (uint8_t)((66 * red + 129 * green + 25 * blue + (16 << 8) + 128) >> 8);
            *cb++ = (uint8_t)((-38 * red - 74 * green + 112 * blue + (128 << 8) + 128) >> 8);
            *cr++ = (uint8_t)((112 * red - 94 * green - 18 * blue + (128 << 8) + 128) >> 8);
        }
    }
}

bool y4m_write_frame(y4m_writer *writer, const disparity_map *map) {
    if (writer->preview.pixels) {
        preview_draw_frame(&writer->preview, map);
        encode_colours(writer);
    } else {
        encode_values(map, writer->planes);
    }
    return fputs("FRAME\n", writer->file) != EOF &&
           fwrite(writer->planes, frame_bytes(writer), 1, writer->file) &&
           fflush(writer->file) == 0;
}

void y4m_writer_free(y4m_writer *writer) {
    free(writer->preview.pixels);
    free(writer->planes);
}
