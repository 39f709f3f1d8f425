/* Prints an image's size. Valid as both C and C++. */
#include <stdio.h>

#include <stereo/io.h>

int main(int argc, char **argv) {
    stereo_image *image = NULL;
    if (argc != 2 || stereo_image_load(argv[1], NULL, &image, NULL) != STEREO_OK)
        return 1;
    printf("%dx%d\n", image->width, image->height);
    stereo_image_free(image);
    return 0;
}
