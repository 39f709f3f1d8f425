/* Lengths as users type them. */
#ifndef STEREO_CORE_LENGTH_H
#define STEREO_CORE_LENGTH_H

/* Reads "0.12", "12cm", "120 mm" or "1in" as metres, in any locale. NaN if the text is no length.
 */
double length_from_text(const char *text);

#endif
