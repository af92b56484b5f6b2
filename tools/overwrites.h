/* Refuses a run in which an output would overwrite an input or another output. The table of flags
 * says which names are files, and how each is used. */
#ifndef RAP_TOOLS_OVERWRITES_H
#define RAP_TOOLS_OVERWRITES_H

#include "session.h"

/* Call it after check_outputs. */
rap_status refuse_overwrites(session *s);

#endif
