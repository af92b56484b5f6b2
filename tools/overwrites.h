/* Refuses a run in which an output would overwrite an input or another output. The table of flags
 * says which names are files, and how each is used. */
#ifndef RAP_TOOLS_OVERWRITES_H
#define RAP_TOOLS_OVERWRITES_H

#include "session.h"

/* Call it after check_outputs. The number of levels is not known yet, so --write-levels counts as
 * writing those that --max-levels allows, up to a number that a hierarchy seldom exceeds. */
rap_status refuse_overwrites(session *s, bool is_solve);

/* The same for a solve, once the levels are counted. */
rap_status refuse_overwrites_by_levels(session *s, int32_t levels);

#endif
