/* The index of a Multi-Picture Object (CIPA DC-007): JPEG files one after another. */
#ifndef STEREO_IO_IMAGE_MPO_H
#define STEREO_IO_IMAGE_MPO_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Finds where the first two pictures that are not previews start. The file must be able to seek. */
bool mpo_find_views(FILE *file, int64_t starts[2]);

#endif
