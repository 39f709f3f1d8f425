/* Finds the outputs of a batch that would replace another pair's files through a link. */
#ifndef STEREO_CLI_COMMANDS_BATCH_LINKS_H
#define STEREO_CLI_COMMANDS_BATCH_LINKS_H

#include "commands/pair_list.h"
#include "options/job_files.h"

typedef struct batch_links {
    struct batch_file *files;
    size_t file_count;
    const struct batch_file **clashes; /* for each pair, an output at fault or NULL */
} batch_links;

/* Looks at all pairs, as other shards' files count too. Call batch_links_free whatever the
 * result. */
exit_status batch_links_find(batch_links *links, const options *given, const job_files *folders,
                             const pair_list *list);

/* Reports a pair that has such an output. */
exit_status batch_links_check(const batch_links *links, int pair);

void batch_links_free(batch_links *links);

#endif
