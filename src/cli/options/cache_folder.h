/* Where the command keeps compiled kernels and what tuning found. */
#ifndef STEREO_CLI_OPTIONS_CACHE_FOLDER_H
#define STEREO_CLI_OPTIONS_CACHE_FOLDER_H

/* $XDG_CACHE_HOME/stereo, or else ~/.cache/stereo; NULL if neither variable is set. */
const char *cache_folder(void);

#endif
