/* Preloaded over Mesa's no-op DRM shim, which hands out no fence files. rusticl aborts without
 * them. */
#include <fcntl.h>

int drmSyncobjExportSyncFile(int device, unsigned handle, int *file) {
    (void)device, (void)handle;
    *file = open("/dev/null", O_RDONLY);
    return 0;
}

int drmSyncobjImportSyncFile(int device, unsigned handle, int file) {
    (void)device, (void)handle, (void)file;
    return 0;
}
