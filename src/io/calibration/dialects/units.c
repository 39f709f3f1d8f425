/* The unit of length, in files whose format has none. */
#include "core/integer.h"
#include "geometry/vector3.h"
#include "io/calibration/dialects/opencv_names.h"
#include "io/calibration/dialects/parts.h"

#define UNIT_TOLERANCE 0.05 /* a stated baseline may be the nominal one */

static const struct {
    const char *words, *forms;
    double metres;
} UNITS[] = {
    {"mm millimeter millimeters millimetre millimetres", "*_mm *_millimeters *_millimetres", 0.001},
    {"cm centimeter centimeters centimetre centimetres", "*_cm *_centimeters *_centimetres", 0.01},
    {"m meter meters metre metres", "*_m *_meters *_metres", 1},
    {"in inch inches", "*_inches", 0.0254},
};

double read_unit(field_reader reader, const char *names, double fallback) {
    const field *stated = find_field(reader, names);
    for (size_t i = 0; stated && i < COUNT_OF(UNITS); i++)
        if (word_is_one_of(stated, UNITS[i].words))
            return UNITS[i].metres;
    return fallback;
}

const field *find_with_unit(field_reader reader, const char *names, double *metres_per_unit) {
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        const field *found = find_field(with_forms(reader, UNITS[i].forms), names);
        if (found) {
            *metres_per_unit = UNITS[i].metres;
            return found;
        }
    }
    return NULL;
}

double stated_unit(field_reader reader, double baseline) {
    double unit;
    /* A file may have baseline_mm beside a T in metres, so their ratio decides. */
    const field *length =
        find_with_unit(reader, TRANSLATION_NAMES " baseline stereo.baseline", &unit);
    const double metres = length ? unit * length3(vector3_of(length->numbers)) : 0;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (fabs(baseline * UNITS[i].metres - metres) < UNIT_TOLERANCE * metres)
            return UNITS[i].metres;
    return read_unit(with_forms(reader, PAIR_FORMS " metadata.*"),
                     "translation_unit translation_units T_unit T_units length_unit length_units "
                     "world_units unit units",
                     0);
}
