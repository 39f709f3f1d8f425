#include "io/image/mpo.h"

#include <string.h>

enum {
    START_OF_IMAGE = 0xd8,
    START_OF_SCAN = 0xda,
    INDEX_MARKER = 0xe2,
    FIELD_BYTES = 12,
    ENTRIES_TAG = 0xb002,
    ENTRY_BYTES = 16,
    PREVIEW_CLASS = 0x01 /* the second byte of an entry's type */
};

static const char SIGNATURE[] = "MPF";

/* The segment after its signature, which is laid out as a TIFF file is. */
typedef struct picture_index {
    uint8_t bytes[UINT16_MAX];
    size_t length;
    int64_t start; /* in the file */
} picture_index;

/* Gives 0 beyond the end. */
static uint32_t number_at(const picture_index *index, uint64_t place, int size) {
    uint32_t value = 0;
    for (int i = 0; i < size && place + size <= index->length; i++)
        value = value << 8 | index->bytes[place + (index->bytes[0] == 'M' ? i : size - 1 - i)];
    return value;
}

static bool read_index(FILE *file, picture_index *index) {
    uint8_t head[4];
    if (fread(head, 1, 2, file) != 2 || head[0] != 0xff || head[1] != START_OF_IMAGE)
        return false;
    while (fread(head, 1, sizeof head, file) == sizeof head && head[0] == 0xff &&
           head[1] != START_OF_SCAN) {
        const int length = (head[2] << 8 | head[3]) - 2;
        if (length < 0 || fread(index->bytes, 1, length, file) != (size_t)length)
            return false;
        if (head[1] == INDEX_MARKER && (size_t)length >= sizeof SIGNATURE &&
            !memcmp(index->bytes, SIGNATURE, sizeof SIGNATURE)) {
            index->length = length - sizeof SIGNATURE;
            memmove(index->bytes, index->bytes + sizeof SIGNATURE, index->length);
            index->start = ftello(file) - (int64_t)index->length;
            return true;
        }
    }
    return false;
}

/* Each entry has a type, a size and an offset, which is 0 for the first picture. */
static bool choose_entries(const picture_index *index, uint64_t first, uint64_t bytes,
                           int64_t starts[2]) {
    if (first + bytes > index->length)
        return false;
    int found = 0;
    for (uint64_t at = first; found < 2 && at + ENTRY_BYTES <= first + bytes; at += ENTRY_BYTES) {
        const uint32_t offset = number_at(index, at + 8, 4);
        if ((number_at(index, at, 4) >> 16 & 0xff) != PREVIEW_CLASS && (offset || at == first))
            starts[found++] = offset ? index->start + offset : 0;
    }
    return found == 2;
}

bool mpo_find_views(FILE *file, int64_t starts[2]) {
    picture_index index;
    if (!read_index(file, &index))
        return false;
    const uint64_t directory = number_at(&index, 4, 4);
    for (uint64_t i = 0; i < number_at(&index, directory, 2); i++) {
        const uint64_t field = directory + 2 + i * FIELD_BYTES;
        if (number_at(&index, field, 2) == ENTRIES_TAG)
            return choose_entries(&index, number_at(&index, field + 8, 4),
                                  number_at(&index, field + 4, 4), starts);
    }
    return false;
}
