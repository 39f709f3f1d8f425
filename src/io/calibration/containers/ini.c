/* Lines under optional [sections]: `key=value`, as in ZED's and Middlebury's files, or a label with
 * rows of numbers below it, as in ROS's oST files. INI libraries read neither those rows nor
 * Middlebury's matrices of several lines. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "io/calibration/containers/containers.h"

/* The length of the name if the line is like [name], and otherwise 0. */
static int section_length(const char *line) {
    if (*line != '[' || !isalpha((unsigned char)line[1]))
        return 0;
    const char *end = line + strcspn(line, "],:\n");
    return *end == ']' && strchr("#;\n", end[1 + strspn(end + 1, " ")]) ? (int)(end - line - 1) : 0;
}

/* Middlebury's files have no section, but a key like cam0. */
static bool assigns_a_camera(const char *text) {
    for (const char *key = text; (key = strcasestr(key, "cam")); key++)
        if (isdigit((unsigned char)key[3]) && key[4 + strspn(key + 4, " ")] == '=' &&
            (key == text || key[-1] == '\n' || key[-1] == ' '))
            return true;
    return false;
}

bool is_ini(const char *text) {
    for (const char *line = text; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \n");
        if (section_length(line))
            return true;
    }
    return assigns_a_camera(text);
}

bool scan_ini(char *text, field_list *list, stereo_error *cause) {
    char section[MAX_FIELD_NAME] = "", name[MAX_FIELD_NAME];
    field *open = NULL; /* takes the lines without a key */
    for (int number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        line += strspn(line, " ");
        line[*line == ';' && !(open && strchr(open->text, '[')) ? 0 : strcspn(line, "#")] = '\0';
        const bool is_label = *section && isalpha((unsigned char)*line);
        if (section_length(line)) {
            snprintf(section, sizeof section, "%.*s", section_length(line), line + 1);
        } else if (is_label || strchr(line, '=')) {
            nest_name(section, strsep(&line, strchr(line, '=') ? "=" : ":"), name);
            if (!(open = add_field(list, name, number, cause)))
                return false;
            if (!line)
                continue;
            char *comment = strstr(line, " ;");
            if (comment && !strchr(line, '['))
                *comment = '\0';
            add_values(open, line);
            open = strchr(line, '[') ? open : NULL;
        } else if (open) {
            add_values(open, line);
        }
        if (strchr(line, ']'))
            open = NULL;
    }
    return true;
}
