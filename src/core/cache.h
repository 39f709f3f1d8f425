/* Files that save work between runs. Any of them may be lost, so nothing here reports a failure:
 * a file that is damaged, or of another format, counts as missing. */
#ifndef STEREO_CORE_CACHE_H
#define STEREO_CORE_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Folds a text into a key. Keys start from 0. */
uint64_t cache_key(uint64_t key, const char *text);

typedef struct cache_entry {
    const char *folder; /* NULL: there is no cache */
    const char *kind;   /* the start of the file's name */
    uint64_t key;       /* of everything that the content depends on */
} cache_entry;

/* The content, to be freed, or NULL. */
void *cache_read(cache_entry entry, size_t *bytes);

/* Makes the folder if need be. A concurrent reader sees the old file or the new, whole. After
 * false, errno has the cause. */
bool cache_write(cache_entry entry, const void *content, size_t bytes);

/* Makes the folder if need be. It may be NULL. */
bool cache_is_writable(const char *folder);

/* Deletes the least recently used files of one kind, until the rest take at most max_bytes. */
void cache_prune(const char *path, const char *kind, uint64_t max_bytes);

#endif
