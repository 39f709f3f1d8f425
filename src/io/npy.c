#include "io/npy.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define SIGNATURE "\x93NUMPY"

enum {
    VERSION_AT = 6,
    LENGTH_AT = 8
};

static uint64_t load_unsigned(const char *bytes, size_t count, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | (uint8_t)bytes[big_endian ? i : count - 1 - i];
    return value;
}

/* Where the value of a key starts in a Python dict, or "". */
static const char *value_of(const char *dict, const char *key) {
    const char *found = strstr(dict, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool parse_type(const char *type, npy_header *header) {
    if (*type == '[') {
        header->kind = strstr(type, "|O") ? 'O' : 'V';
        return true;
    }
    if (!*type || !strchr("<>|", *type) || !type[1])
        return false;
    header->big_endian = *type == '>';
    header->kind = type[1];
    header->item_bytes = strtoul(type + 2, NULL, 10);
    return true;
}

static bool parse_shape(const char *shape, npy_header *header) {
    if (*shape++ != '(')
        return false;
    header->count = header->rows = 1;
    while (*(shape += strspn(shape, ", L")) != ')') { /* Python 2 wrote 3L */
        char *end;
        const size_t side = strtoul(shape, &end, 10);
        if (end == shape || __builtin_mul_overflow(header->count, side, &header->count))
            return false;
        if (header->rows == 1)
            header->rows = side;
        if (header->rank++ < NPY_MAX_RANK)
            header->sides[header->rank - 1] = side;
        shape = end;
    }
    return true;
}

bool npy_parse_header(const char *bytes, size_t length, npy_header *header) {
    if (length < LENGTH_AT + sizeof(uint32_t) || memcmp(bytes, SIGNATURE, VERSION_AT) != 0)
        return false;
    const size_t start = LENGTH_AT + (bytes[VERSION_AT] == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
    const size_t dict_bytes = (size_t)load_unsigned(bytes + LENGTH_AT, start - LENGTH_AT, false);
    char dict[NPY_MAX_HEADER_BYTES] = "";
    if (dict_bytes >= sizeof dict || dict_bytes > length - start)
        return false;
    memcpy(dict, bytes + start, dict_bytes);
    *header = (npy_header){.fortran_order = *value_of(dict, "fortran_order") == 'T',
                           .data_offset = start + dict_bytes};
    return parse_type(value_of(dict, "descr"), header) &&
           parse_shape(value_of(dict, "shape"), header);
}

bool npy_holds_numbers(const npy_header *header) {
    const size_t bytes = header->item_bytes;
    if (header->kind == 'f')
        return bytes == sizeof(float) || bytes == sizeof(double);
    return strchr("iub", header->kind) && bytes >= 1 && bytes <= sizeof(uint64_t);
}

double npy_number(const npy_header *header, const char *data, size_t index) {
    const size_t bytes = header->item_bytes, columns = header->count / header->rows;
    if (header->fortran_order)
        index = index % columns * header->rows + index / columns;
    const uint64_t bits = load_unsigned(data + index * bytes, bytes, header->big_endian);
    if (header->kind == 'f' && bytes == sizeof(float))
        return (union {
                   uint32_t bits;
                   float value;
               }){(uint32_t)bits}
            .value;
    if (header->kind == 'f')
        return (union {
                   uint64_t bits;
                   double value;
               }){bits}
            .value;
    const uint64_t sign = header->kind == 'i' && bytes ? (uint64_t)1 << (8 * bytes - 1) : 0;
    return bits & sign ? -(double)(~bits & (sign - 1)) - 1 : (double)bits;
}
