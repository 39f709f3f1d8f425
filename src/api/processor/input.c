#include "api/processor/input.h"

#include "api/processor/pixels.h"
#include "features/mosaic.h"

static void *reserve_samples(reusable_buffer *memory, const stereo_image *image,
                             size_t sample_bytes) {
    return buffer_reserve(memory, image_area(image), image_channels(image) * sample_bytes, NULL);
}

static bool is_wide(const stereo_image *image) {
    return image->sample == STEREO_SAMPLE_UINT16;
}

static bool is_top_of_16_bits(const levels *chosen) {
    return chosen->span > UINT16_MAX && !chosen->shift[0] && !chosen->shift[1];
}

/* Whether a 16-bit view may turn out to be an 8-bit picture times 257. */
static bool may_be_widened(const sample_mapping *mapping) {
    if (mapping->given_bits)
        return mapping->given_bits == 16;
    if (mapping->stated_bits && mapping->stated_bits < 16)
        return false;
    return !mapping->settled || is_top_of_16_bits(&mapping->levels);
}

static bool make_integer(input_view *view, const stereo_image *image,
                         const sample_mapping *mapping) {
    view->integer = *image;
    if (image->sample == STEREO_SAMPLE_FLOAT) {
        uint16_t *out = reserve_samples(&view->quantised, image, sizeof *out);
        if (!out)
            return false;
        view->integer = quantise_floats(image, mapping->floats, out);
    }
    /* Narrowed first, so that its grey is rounded as the 8-bit picture's is. */
    if (is_wide(&view->integer) && may_be_widened(mapping) && holds_8_bit_values(&view->integer)) {
        uint8_t *out = reserve_samples(&view->narrowed, image, 1);
        if (!out)
            return false;
        const levels high_byte = top_bits(16);
        view->integer = apply_levels(&high_byte, 0, &view->integer, out);
    }
    return true;
}

static bool make_grey(input_view *view, stereo_matcher *owner) {
    const stereo_image *image = &view->integer;
    view->grey = *image;
    if (image->layout == STEREO_LAYOUT_GREY)
        return true;
    void *out = is_wide(image)
                    ? buffer_reserve(&view->wide_grey, image_area(image), sizeof(uint16_t), NULL)
                    : buffer_reserve(&view->narrow_grey, image_area(image), 1, owner);
    if (out)
        view->grey = convert_to_grey(image, out);
    return out != NULL;
}

/* An 8-bit view beside a deeper one is taken to fill 16 bits. */
static bool widen_grey(input_view *view) {
    if (is_wide(&view->grey))
        return true;
    uint16_t *out = reserve_samples(&view->wide_grey, &view->grey, sizeof *out);
    if (out)
        view->grey = widen_image(&view->grey, out);
    return out != NULL;
}

/* A settled choice gives way only if it clips most of a frame, as after a video's fade-in. */
static bool decide_levels(input_pair *self, sample_mapping *mapping) {
    if (!widen_grey(&self->views[0]) || !widen_grey(&self->views[1]))
        return false;
    const stereo_image greys[] = {self->views[0].grey, self->views[1].grey};
    self->levels = mapping->levels;
    if (mapping->settled && levels_fit(&mapping->levels, greys))
        return true;
    histograms *work = buffer_reserve(&self->histograms, 1, sizeof *work, NULL);
    if (!work)
        return false;
    if (choose_levels(greys, mapping->stated_bits, work, &self->levels)) {
        mapping->levels = self->levels;
        mapping->settled = true;
    }
    return true;
}

static bool narrow_grey(input_pair *self, int index, stereo_matcher *owner) {
    input_view *view = &self->views[index];
    if (!is_wide(&view->grey))
        return true;
    uint8_t *out = buffer_reserve(&view->narrow_grey, image_area(&view->grey), 1, owner);
    if (out)
        view->grey = apply_levels(&self->levels, index, &view->grey, out);
    return out != NULL;
}

bool input_prepare(input_pair *self, const stereo_image images[2], sample_mapping *mapping,
                   stereo_matcher *owner) {
    if (!mapping->settled)
        mapping->floats = mapping->given_bits ? FLOAT_SCALE_NONE : choose_float_scale(images);
    for (int i = 0; i < 2; i++)
        if (!make_integer(&self->views[i], &images[i], mapping) ||
            !make_grey(&self->views[i], owner))
            return false;
    if (!is_wide(&self->views[0].grey) && !is_wide(&self->views[1].grey)) {
        self->levels = top_bits(8);
        return true;
    }
    if (mapping->given_bits)
        self->levels = top_bits(mapping->given_bits);
    else if (!decide_levels(self, mapping))
        return false;
    return narrow_grey(self, 0, owner) && narrow_grey(self, 1, owner);
}

bool input_looks_like_mosaic(const input_pair *self) {
    for (const input_view *view = self->views; view < self->views + 2; view++)
        if (view->integer.layout != STEREO_LAYOUT_GREY || !looks_like_mosaic(&view->grey))
            return false;
    return true;
}

bool input_resize(input_pair *self, resizing how, stereo_matcher *owner) {
    self->resizing = how;
    return resize_image(how, &self->views[0].grey, &self->views[0].small_grey, owner) &&
           resize_image(how, &self->views[1].grey, &self->views[1].small_grey, owner);
}

bool input_picture(input_pair *self, int index, stereo_image *picture) {
    input_view *view = &self->views[index];
    stereo_image colour = view->integer;
    *picture = view->grey;
    if (image_channels(&colour) == 1)
        return true;
    if (is_wide(&colour)) {
        uint8_t *out = reserve_samples(&view->narrowed, &colour, 1);
        if (!out)
            return false;
        colour = apply_levels(&self->levels, index, &colour, out);
    }
    if (!has_colour(&colour))
        return true;
    *picture = colour;
    if (colour.layout != STEREO_LAYOUT_RGB) {
        uint8_t *out = buffer_reserve(&view->rgb, image_area(&colour), 3, NULL);
        if (!out)
            return false;
        *picture = convert_to_rgb(&colour, out);
    }
    return resize_image(self->resizing, picture, &view->small_rgb, NULL);
}

void input_free(input_pair *self) {
    for (input_view *view = self->views; view < self->views + 2; view++) {
        buffer_free(&view->quantised);
        buffer_free(&view->narrowed);
        buffer_free(&view->wide_grey);
        buffer_free(&view->narrow_grey);
        buffer_free(&view->rgb);
        buffer_free(&view->small_grey);
        buffer_free(&view->small_rgb);
    }
    buffer_free(&self->histograms);
}
