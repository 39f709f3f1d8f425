#include "io/image/tiff_no_data.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

enum {
    NO_DATA_TAG = 42113
};

/* Only newer versions of libtiff know the tag. Others give its length first. */
static const char *no_data_text(TIFF *tiff) {
    const TIFFField *tag = TIFFFindField(tiff, NO_DATA_TAG, TIFF_ANY);
    const char *text = NULL;
    uint32_t length = 0;
    if (!tag || TIFFFieldDataType(tag) != TIFF_ASCII)
        return NULL;
    if (!TIFFFieldPassCount(tag))
        return TIFFGetField(tiff, NO_DATA_TAG, &text) ? text : NULL;
    return TIFFGetField(tiff, NO_DATA_TAG, &length, &text) && length && !text[length - 1] ? text
                                                                                          : NULL;
}

double tiff_no_data(TIFF *tiff) {
    const char *text = no_data_text(tiff);
    const locale_t plain = text ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    if (!plain)
        return NAN;
    const locale_t callers = uselocale(plain);
    char *end;
    const double value = strtod(text, &end);
    uselocale(callers);
    freelocale(plain);
    return end == text ? NAN : value;
}

bool tiff_set_no_data(TIFF *tiff, const char *value) {
    static const TIFFFieldInfo tag = {NO_DATA_TAG, TIFF_VARIABLE,    TIFF_VARIABLE,
                                      TIFF_ASCII,  FIELD_CUSTOM,     true,
                                      false,       "GDALNoDataValue"};
    return TIFFMergeFieldInfo(tiff, &tag, 1) == 0 && TIFFSetField(tiff, NO_DATA_TAG, value);
}

/* The ends of float's range are usual markers, and their text is often rounded. */
static bool is_marker(float sample, double value) {
    const double tolerance = 1e-5;
    if (isfinite(value) && fabs(value) > FLT_MAX * (1 - tolerance))
        return sample / copysign(FLT_MAX, value) > 1 - tolerance;
    return sample == (float)value;
}

void blank_no_data(const stereo_image *image, double value) {
    const int channels = image_channels(image);
    for (int y = 0; y < image->height; y++) {
        float *pixel = image_row(image, y);
        for (int x = 0; x < image->width; x++, pixel += channels) {
            bool missing = true;
            for (int i = 0; i < channels; i++)
                missing &= is_marker(pixel[i], value);
            for (int i = 0; missing && i < channels; i++)
                pixel[i] = NAN;
        }
    }
}
