/* Reads a calibration file, and hands it to its container. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/integer.h"
#include "io/calibration/containers/containers.h"
#include "io/path.h"

#define SAVE_MATRICES "save each camera's matrix and distortion, R and T "

enum {
    NO_BREAK_SPACE = 0xa0, /* comes with text from web pages */
    NO_BREAK_LEAD = 0xc2   /* before it, in UTF-8 */
};

/* Containers that we do not read, by their first bytes or the ending of their names. */
static const struct {
    const char *signature, *endings, *cause;
} FOREIGN[] = {
    {"MATLAB ", ".mat",
     "it is a MATLAB .mat file; save jsonencode(toStruct(stereoParams)) as a .json file instead"},
    {"\x80", ".pkl .pickle .p",
     "it is a Python pickle, which can run code; " SAVE_MATRICES "with numpy.savez instead"},
    {"\x89HDF", ".h5 .hdf5", "it is an HDF5 file; " SAVE_MATRICES "with numpy.savez instead"},
    {"\x1f\x8b", ".gz", "it is compressed with gzip; unpack it, and give the files within"},
    {"intrinsic:", ".dat",
     "it is a .dat file of bare rows of numbers; " SAVE_MATRICES
     "as YAML or with numpy.savez instead, named M1, D1, M2, D2, R and T"},
    {"# Camera list with", ".bin",
     "it is a COLMAP model or another program's own file; " SAVE_MATRICES
     "as OpenCV's YAML instead"},
};

static bool starts_with(const char *bytes, const char *signature) {
    return strncmp(bytes, signature, strlen(signature)) == 0;
}

static const char *foreign_cause(const char *path, const char *bytes) {
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++)
        if (starts_with(bytes, FOREIGN[i].signature) || path_has_ending(path, FOREIGN[i].endings))
            return FOREIGN[i].cause;
    return NULL;
}

/* Keys and numbers are ASCII, so the encoding of the rest does not matter. Drops a byte order mark
 * and UTF-16's zero bytes, and leaves printable ASCII and newlines. */
static void reduce_to_ascii(char *text, size_t length) {
    char *kept = text;
    unsigned char previous = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if (!byte || byte == NO_BREAK_LEAD || (byte > 0x7f && kept == text))
            continue;
        if (byte == '\r' || (byte == '\n' && previous != '\r'))
            *kept++ = '\n';
        else if (byte != '\n')
            *kept++ = (char)(byte == '\t' || byte == NO_BREAK_SPACE ? ' '
                             : byte < ' ' || byte > '~'             ? '~'
                                                                    : byte);
        previous = byte;
    }
    *kept = '\0';
}

static bool scan_text(char *text, size_t length, field_list *list, stereo_error *cause) {
    if (length > MAX_CALIBRATION_BYTES)
        return FAIL(cause, false, "it is over %d MiB; save the matrices without the remap tables",
                    MAX_CALIBRATION_BYTES >> 20);
    reduce_to_ascii(text, length);
    const char *start = text + strspn(text, " \n");
    if (*start == '<')
        return scan_xml(start, list, cause);
    return is_ini(text) ? scan_ini(text, list, cause) : scan_yaml(text, list, cause);
}

static bool scan_file(FILE *file, char *bytes, field_list *list, stereo_error *cause) {
    const size_t length = fread(bytes, 1, MAX_CALIBRATION_BYTES + 1, file);
    if (ferror(file))
        return FAIL(cause, false, "%s; %s", strerror(errno),
                    errno == EISDIR ? "name each of the rig's files in it"
                                    : "name a file that can be read");
    bytes[length] = '\0';
    if (starts_with(bytes, "PK\3\4"))
        return scan_npz(bytes, length, list, cause);
    if (starts_with(bytes, "\x93NUMPY"))
        return scan_npy(bytes, length, list, cause);
    /* A name proves nothing, so this only explains a failure. */
    const char *foreign = foreign_cause(list->path, bytes);
    if (scan_text(bytes, length, list, cause) && (!foreign || list->count > 1))
        return true;
    return foreign ? FAIL(cause, false, "%s", foreign) : false;
}

stereo_status fields_read(const char *path, field_list *list, stereo_error *error) {
    *list = (field_list){.path = path};
    FILE *file;
    stereo_status status = open_input(path, &file, error);
    if (status)
        return status;
    stereo_error cause;
    char *bytes = malloc(MAX_CALIBRATION_BYTES + 2);
    list->items = malloc(MAX_FIELDS * sizeof *list->items);
    if (!bytes || !list->items)
        status = out_of_memory(error);
    else if (!scan_file(file, bytes, list, &cause))
        status = FAIL(error, STEREO_ERROR_READ, "cannot read %s as a calibration: %s", path,
                      cause.message);
    free(bytes);
    fclose(file);
    return status;
}
