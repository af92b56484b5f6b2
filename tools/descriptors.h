/* The descriptors that the command inherits, and the file names that mean them. */
#ifndef RAP_TOOLS_DESCRIPTORS_H
#define RAP_TOOLS_DESCRIPTORS_H

#include <stdbool.h>

/* Occupies those of 0, 1 and 2 that are closed, or the next file to be opened would become standard
 * input, output or error. Reading and writing them still fails. False if that cannot be done. */
bool reserve_standard_descriptors(void);

bool is_open_for_reading(int descriptor);
bool is_open_for_writing(int descriptor);

/* The descriptor through which an output of this name is written, or -1 if it is opened by name. */
int descriptor_of_output(const char *name);

#endif
