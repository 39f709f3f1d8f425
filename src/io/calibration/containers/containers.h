/* The syntaxes that calibrations come in. Each fills a table of fields, and knows no camera. */
#ifndef STEREO_IO_CALIBRATION_CONTAINERS_CONTAINERS_H
#define STEREO_IO_CALIBRATION_CONTAINERS_CONTAINERS_H

#include "core/error.h"
#include "io/calibration/fields.h"

#define CAUSE_NO_MEMORY "there is not enough memory"

enum {
    MAX_CALIBRATION_BYTES = 4 << 20
};

/* Reads a file or pipe, in the container that its content shows. Free list->items whatever the
 * result. */
stereo_status fields_read(const char *path, field_list *list, stereo_error *error);

/* These take printable ASCII and newlines, and may change it. The caller adds the file's name to
 * the cause. */
bool scan_yaml(char *text, field_list *list, stereo_error *cause); /* and JSON */
bool scan_xml(const char *text, field_list *list, stereo_error *cause);
bool scan_ini(char *text, field_list *list, stereo_error *cause);
bool is_ini(const char *text);

/* `bytes` may be only the start of a file over MAX_CALIBRATION_BYTES. */
bool scan_npz(const char *bytes, size_t length, field_list *list, stereo_error *cause);
bool scan_npy(const char *bytes, size_t length, field_list *list, stereo_error *cause);

static inline bool fail_for_nesting(stereo_error *cause) {
    return FAIL(cause, false, "it nests over %d deep; keep only the calibration in it",
                MAX_NESTING - 1);
}

#endif
