#include "core/length.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"

double length_from_text(const char *text) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"", 1}, {"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}};
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    if (!plain)
        return NAN;
    char *unit;
    const double number = strtod_l(text, &unit, plain);
    freelocale(plain);
    for (size_t i = 0; i < COUNT_OF(units) && unit != text; i++)
        if (strcmp(unit + (*unit == ' '), units[i].name) == 0)
            return number * units[i].metres;
    return NAN;
}
