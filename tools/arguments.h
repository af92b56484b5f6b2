/* Turns the command line into settings. The locale is never set, so numbers have a point. */
#ifndef RAP_TOOLS_ARGUMENTS_H
#define RAP_TOOLS_ARGUMENTS_H

#include "session.h"

/* Fills s->given. It goes on after an error, so that --json and --help count wherever they are. */
rap_status parse_arguments(session *s, int argc, char **argv);
void release_arguments(settings *given);

#endif
