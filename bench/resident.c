#include "resident.h"

#include <malloc.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double status_bytes(const char *key)
{
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return NAN;
    double kilobytes = NAN;
    char line[256];
    while (fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0)
            kilobytes = strtod(line + strlen(key), NULL);
    (void)fclose(status);
    return 1024 * kilobytes;
}

static bool clear_high_water_mark(void)
{
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (!file)
        return false;
    const bool is_written = fputs("5", file) >= 0;
    return fclose(file) == 0 && is_written;
}

double resident_reset_peak(void)
{
#ifdef __GLIBC__
    /* Freed buffers that stay resident would be used again without being counted. */
    (void)malloc_trim(0);
#endif
    return clear_high_water_mark() ? status_bytes("RssAnon:") : NAN;
}

double resident_peak_bytes(void)
{
    return status_bytes("VmHWM:") - status_bytes("RssFile:") - status_bytes("RssShmem:");
}
