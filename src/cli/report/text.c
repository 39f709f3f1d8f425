#include "report/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <wctype.h>

#define LAST_CHARACTER 0x10ffff

size_t decode_character(const char *text, wchar_t *character) {
    size_t length = mbrtowc(character, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){0});
    return length <= MB_LEN_MAX && *character <= LAST_CHARACTER ? length : 0;
}

void put_escaped(const char *text, const char *kept, FILE *stream) {
    while (*text) {
        wchar_t character;
        const size_t length = decode_character(text, &character);
        const bool plain = length && (!iswcntrl((wint_t)character) || strchr(kept, *text));
        if (plain)
            fwrite(text, 1, length, stream);
        else
            fprintf(stream, "\\x%02x", (unsigned char)*text);
        text += plain ? length : 1;
    }
}

void put_markdown(const char *text) {
    char quoted[2 * PATH_MAX], *out = quoted;
    for (const char *next = text; *next && next < text + PATH_MAX - 1; next++) {
        /* Within a word, as in x86_64, an underscore starts no emphasis. */
        const bool in_word = next > text && isalnum((unsigned char)next[-1]);
        if (strchr("\\`*[]<>|&~$#", *next) || (*next == '_' && !in_word))
            *out++ = '\\';
        *out++ = *next;
    }
    *out = 0;
    put_escaped(quoted, "", stdout);
}

void print_field(const char *label, const char *format, ...) {
    char text[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    printf("%-9s ", label);
    put_escaped(text, "", stdout);
    putchar('\n');
}
