/* Where a name leads, so that all spellings of one file compare equal, even before it exists. */
#ifndef RAP_TOOLS_PLACES_H
#define RAP_TOOLS_PLACES_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct place {
    bool holds_data; /* false for a pipe or a device, and for a path that leads nowhere */
    dev_t device;    /* with `inode`: the file, or else the folder that it would be made in */
    ino_t inode;
    char new_name[NAME_MAX + 1]; /* its name in that folder; empty if it exists */
} place;

place place_of_path(const char *path);
place place_of_descriptor(int descriptor);

/* Whether writing to one would change what the other holds. */
bool is_same_place(const place *first, const place *second);

/* Where a new file would be made: at `path`, or at the end of the links that it names. */
void follow_dangling_links(const char *path, char target[PATH_MAX]);

#endif
