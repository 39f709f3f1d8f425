#include "commands/batch_files.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands/pair_list.h"

const char *output_ending(const options *given, stereo_file_kind kind) {
    static const char *const map_endings[] = {[FORMAT_PNG] = ".png",
                                              [FORMAT_PFM] = ".pfm",
                                              [FORMAT_TIFF] = ".tif",
                                              [FORMAT_NPY] = ".npy"};
    if (kind == STEREO_FILE_DISPARITY || kind == STEREO_FILE_DEPTH ||
        kind == STEREO_FILE_RIGHT_DISPARITY)
        return map_endings[given_or(given->format, FORMAT_PNG)];
    return kind == STEREO_FILE_CLOUD ? ".ply" : ".png";
}

/* As mkdir -p. Other shards may be making the same folders, so only the outcome counts. */
static exit_status create_folder(const char *folder) {
    if (!*folder)
        return STOP(EXIT_USAGE, "the output folder's name is empty; give one");
    char *path = path_in(folder, "", "");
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

exit_status create_folder_of(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return create_folder(dirname(copy));
}

static exit_status check_folder(const options *given, const job_files *folders,
                                stereo_file_kind kind) {
    const char *folder = folders->outputs[kind].path;
    if (stereo_same_file(folder, folders->left) || stereo_same_file(folder, folders->right))
        return STOP(EXIT_USAGE, "%s holds the images; write to another folder", folder);
    for (stereo_file_kind other = 0; other < kind; other++)
        if (folders->outputs[other].path &&
            stereo_same_file(folder, folders->outputs[other].path) &&
            strcmp(output_ending(given, kind), output_ending(given, other)) == 0)
            return STOP(EXIT_USAGE,
                        "two outputs would have the same names in %s; give each a folder", folder);
    return EXIT_DONE;
}

exit_status prepare_folders(const options *given, const job_files *folders) {
    exit_status status = EXIT_DONE;
    for (stereo_file_kind kind = 0; status == EXIT_DONE && kind < OUTPUT_COUNT; kind++) {
        if (folders->outputs[kind].path)
            status = create_folder(folders->outputs[kind].path);
        if (folders->outputs[kind].path && status == EXIT_DONE)
            status = check_folder(given, folders, kind);
    }
    return status;
}

bool name_outputs(const options *given, const job_files *folders, const char *stem,
                  job_files *files) {
    for (stereo_file_kind kind = 0; kind < OUTPUT_COUNT; kind++) {
        files->outputs[kind].kind = kind;
        if (!folders->outputs[kind].path)
            continue;
        files->outputs[kind].path =
            path_in(folders->outputs[kind].path, stem, output_ending(given, kind));
        if (!files->outputs[kind].path)
            return false;
    }
    return true;
}

void free_output_names(job_files *files) {
    for (stereo_file_kind kind = 0; kind < OUTPUT_COUNT; kind++)
        free((char *)files->outputs[kind].path);
}

/* A power cut can leave a file that has its name and no content. */
bool outputs_exist(const job_files *files) {
    struct stat file;
    for (stereo_file_kind kind = 0; kind < OUTPUT_COUNT; kind++)
        if (files->outputs[kind].path && (stat(files->outputs[kind].path, &file) != 0 ||
                                          !S_ISREG(file.st_mode) || file.st_size == 0))
            return false;
    return true;
}
