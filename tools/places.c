#include "places.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As many as Linux follows. */
enum { MAX_LINKS = 40 };

void follow_dangling_links(const char *path, char target[PATH_MAX])
{
    (void)snprintf(target, PATH_MAX, "%s", path);
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX] = "";
        if (readlink(target, link, sizeof link - 1) < 0)
            return;
        const char *slash = strrchr(target, '/');
        const size_t kept = slash && link[0] != '/' ? (size_t)(slash + 1 - target) : 0;
        (void)snprintf(target + kept, PATH_MAX - kept, "%s", link);
    }
}

static place place_of_existing(const struct stat *facts)
{
    return (place){.holds_data = S_ISREG(facts->st_mode) || S_ISBLK(facts->st_mode),
                   .device = facts->st_dev,
                   .inode = facts->st_ino};
}

static place place_of_missing(const char *path)
{
    char target[PATH_MAX];
    char copy[PATH_MAX];
    follow_dangling_links(path, target);
    memcpy(copy, target, sizeof copy);
    struct stat folder;
    if (stat(dirname(copy), &folder) != 0)
        return (place){0};
    place found = {.holds_data = true, .device = folder.st_dev, .inode = folder.st_ino};
    (void)snprintf(found.new_name, sizeof found.new_name, "%s", basename(target));
    return found;
}

place place_of_path(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) == 0)
        return place_of_existing(&facts);
    return errno == ENOENT ? place_of_missing(path) : (place){0};
}

place place_of_descriptor(int descriptor)
{
    struct stat facts;
    return fstat(descriptor, &facts) == 0 ? place_of_existing(&facts) : (place){0};
}

bool is_same_place(const place *first, const place *second)
{
    return first->holds_data && second->holds_data && first->device == second->device &&
           first->inode == second->inode && strcmp(first->new_name, second->new_name) == 0;
}
