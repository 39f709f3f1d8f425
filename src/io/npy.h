/* NumPy's .npy format, for arrays in memory. */
#ifndef STEREO_IO_NPY_H
#define STEREO_IO_NPY_H

#include <stdbool.h>
#include <stddef.h>

enum {
    NPY_MAX_HEADER_BYTES = 1024,
    NPY_MAX_RANK = 4
};

typedef struct npy_header {
    char kind; /* as in a dtype: f, i, u, b, U, O and so on; V for records */
    size_t item_bytes;
    bool big_endian, fortran_order;
    size_t count, rows; /* of items, and the first side that is longer than 1 */
    int rank;
    size_t sides[NPY_MAX_RANK]; /* the first of them */
    size_t data_offset;
} npy_header;

/* False if the bytes do not start with a whole and sound header. */
bool npy_parse_header(const char *bytes, size_t length, npy_header *header);

/* Whether npy_number can read its items. */
bool npy_holds_numbers(const npy_header *header);

/* Counts row by row, in an array with up to two sides longer than 1. */
double npy_number(const npy_header *header, const char *data, size_t index);

#endif
