#include "descriptors.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Not /dev/null, which a link to /dev/stdout would open again, to swallow a result in silence. */
bool reserve_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/", O_PATH) != descriptor)
            return false;
    return true;
}

static bool allows(int descriptor, int access)
{
    const int flags = fcntl(descriptor, F_GETFL);
    if (flags < 0 || (flags & O_PATH))
        return false;
    return (flags & O_ACCMODE) == access || (flags & O_ACCMODE) == O_RDWR;
}

bool is_open_for_reading(int descriptor)
{
    return allows(descriptor, O_RDONLY);
}

bool is_open_for_writing(int descriptor)
{
    return allows(descriptor, O_WRONLY);
}

static int number_after(const char *prefix, const char *name)
{
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return -1;
    const char *digits = name + strlen(prefix);
    char *end = NULL;
    const long number = strtol(digits, &end, 10);
    return end != digits && !*end && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

/* Apart from "-", these are the names that the library's writers treat so. */
int descriptor_of_output(const char *name)
{
    if (strcmp(name, "-") == 0 || strcmp(name, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(name, "/dev/stderr") == 0)
        return STDERR_FILENO;
    const int descriptor = number_after("/dev/fd/", name);
    return descriptor >= 0 ? descriptor : number_after("/proc/self/fd/", name);
}
