/* NumPy's .npz archives, through libzip, and single .npy arrays. An array has its file's name. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <zip.h>

#include "io/calibration/containers/containers.h"
#include "io/npy.h"
#include "io/path.h"

enum {
    /* Only this much of an array is unpacked, so remap tables and zip bombs cost nothing. */
    ARRAY_START_BYTES = 4096
};

/* Text has four bytes a character, or one. Only ASCII matters here. */
static void take_text(field *target, const char *data, size_t length) {
    char text[MAX_FIELD_NAME] = "";
    for (size_t i = 0, kept = 0; i < length && kept + 1 < sizeof text; i++)
        if (data[i] >= ' ' && data[i] <= '~')
            text[kept++] = data[i];
    add_values(target, text);
}

static void take_numbers(field *target, const npy_header *header, const char *data) {
    for (size_t i = 0; i < header->count; i++) {
        const double number = npy_number(header, data, i);
        if (isfinite(number))
            add_number(target, number);
        else
            add_values(target, "nan");
    }
}

static bool scan_array(const char *path, const char *bytes, size_t length, field_list *list,
                       stereo_error *cause) {
    const char *file_name = path + folder_length(path), *ending = strrchr(file_name, '.');
    char name[MAX_FIELD_NAME];
    snprintf(name, sizeof name, "%.*s", ending ? (int)(ending - file_name) : INT_MAX, file_name);
    npy_header header;
    if (!npy_parse_header(bytes, length, &header))
        return FAIL(cause, false, "the array %s is damaged; save it again with NumPy", name);
    if (header.kind == 'O')
        return FAIL(cause, false,
                    "the array %s is pickled, and unpickling can run code; save only plain arrays "
                    "of numbers, with no dict, None or ragged list among them",
                    name);
    field *target = add_field(list, name, 0, cause);
    if (!target)
        return false;
    const char *data = bytes + header.data_offset;
    length -= header.data_offset;
    if (header.kind == 'U' || header.kind == 'S')
        take_text(target, data, length);
    else if (!npy_holds_numbers(&header))
        add_values(target, "another-dtype");
    else if (header.count > MAX_FIELD_NUMBERS)
        target->count = header.count < INT_MAX ? (int)header.count : INT_MAX;
    else if (header.count * header.item_bytes > length)
        return FAIL(cause, false, "the array %s is truncated; save or copy it again", name);
    else
        take_numbers(target, &header, data);
    return true;
}

bool scan_npy(const char *bytes, size_t length, field_list *list, stereo_error *cause) {
    return scan_array(list->path, bytes, length, list, cause);
}

static bool fail_as_damaged(zip_error_t *problem, stereo_error *cause) {
    return FAIL(cause, false, "the .npz archive is damaged (%s); save or copy it again",
                zip_error_strerror(problem));
}

static bool scan_entry(zip_t *archive, zip_uint64_t index, field_list *list, stereo_error *cause) {
    zip_stat_t entry;
    if (zip_stat_index(archive, index, 0, &entry) != 0)
        return fail_as_damaged(zip_get_error(archive), cause);
    if (!path_has_ending(entry.name, ".npy"))
        return FAIL(cause, false,
                    "it is a zip archive that holds %.60s, not NumPy's arrays; unpack it, and give "
                    "the files within",
                    entry.name);
    zip_file_t *file = zip_fopen_index(archive, index, 0);
    if (!file)
        return fail_as_damaged(zip_get_error(archive), cause);
    char bytes[ARRAY_START_BYTES];
    const zip_int64_t length = zip_fread(file, bytes, sizeof bytes);
    /* libzip compares the checksum when it is asked for more than there is. */
    const bool done = length >= 0 && zip_fread(file, &(char){0}, 1) >= 0
                          ? scan_array(entry.name, bytes, (size_t)length, list, cause)
                          : fail_as_damaged(zip_file_get_error(file), cause);
    zip_fclose(file);
    return done;
}

bool scan_npz(const char *bytes, size_t length, field_list *list, stereo_error *cause) {
    zip_error_t problem;
    zip_error_init(&problem);
    zip_source_t *source = length > MAX_CALIBRATION_BYTES
                               ? zip_source_file_create(list->path, 0, -1, &problem)
                               : zip_source_buffer_create(bytes, length, 0, &problem);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &problem) : NULL;
    bool done = archive || fail_as_damaged(&problem, cause);
    for (zip_int64_t i = 0; done && i < zip_get_num_entries(archive, 0); i++)
        done = scan_entry(archive, (zip_uint64_t)i, list, cause);
    if (archive)
        zip_discard(archive);
    else
        zip_source_free(source);
    zip_error_fini(&problem);
    return done;
}
