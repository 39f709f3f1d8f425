#include "cli/commands/batch_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands/pair_list.h"

static const char *ending_of(const options *given, job_output output) {
    const char *fixed = output_batch_ending(output);
    return fixed ? fixed : keyword_for(FORMAT_NAMES, given_or(given->format, FORMAT_PNG));
}

/* As mkdir -p. Other shards may be making the same folders, so only the outcome counts. */
static exit_status create_folder(const char *folder) {
    if (!*folder)
        return STOP(EXIT_USAGE, "the output folder's name is empty; give one");
    char *path = path_in(folder, "", NULL);
    int failure = 0;
    for (char *slash = path; slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        failure = mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST ? failure : errno;
        *slash = '/';
    }
    bool usable = path && access(path, W_OK) == 0;
    failure = failure ? failure : errno;
    free(path);
    return usable ? EXIT_DONE
                  : STOP(EXIT_FAILED, "cannot write in the folder %s: %s; choose another", folder,
                         strerror(failure));
}

static exit_status check_folder(const options *given, const job_files *folders, job_output output) {
    const char *folder = folders->outputs[output];
    if (stereo_same_file(folder, folders->left) || stereo_same_file(folder, folders->right))
        return STOP(EXIT_USAGE, "%s holds the images; write to another folder", folder);
    for (job_output other = 0; other < output; other++)
        if (folders->outputs[other] && stereo_same_file(folder, folders->outputs[other]) &&
            strcmp(ending_of(given, output), ending_of(given, other)) == 0)
            return STOP(EXIT_USAGE,
                        "two outputs would have the same names in %s; give each a folder", folder);
    return EXIT_DONE;
}

exit_status prepare_folders(const options *given, const job_files *folders) {
    exit_status status = EXIT_DONE;
    for (job_output output = 0; status == EXIT_DONE && output < OUTPUT_COUNT; output++) {
        if (folders->outputs[output])
            status = create_folder(folders->outputs[output]);
        if (folders->outputs[output] && status == EXIT_DONE)
            status = check_folder(given, folders, output);
    }
    return status;
}

bool name_outputs(const options *given, const job_files *folders, const char *stem,
                  job_files *files) {
    for (job_output output = 0; output < OUTPUT_COUNT; output++) {
        if (!folders->outputs[output])
            continue;
        files->outputs[output] = path_in(folders->outputs[output], stem, ending_of(given, output));
        if (!files->outputs[output])
            return false;
    }
    return true;
}

void free_output_names(job_files *files) {
    for (job_output output = 0; output < OUTPUT_COUNT; output++)
        free((char *)files->outputs[output]);
}

/* A power cut can leave a file that has its name and no content. */
bool outputs_exist(const job_files *files) {
    struct stat file;
    for (job_output output = 0; output < OUTPUT_COUNT; output++)
        if (files->outputs[output] && (stat(files->outputs[output], &file) != 0 ||
                                       !S_ISREG(file.st_mode) || file.st_size == 0))
            return false;
    return true;
}
