/* Makes the session's context, and connects its log to the terminal. */
#ifndef RAP_TOOLS_CONTEXT_H
#define RAP_TOOLS_CONTEXT_H

#include "session.h"

/* Makes the context, and reports its back end. */
rap_status open_session(session *s, rap_backend backend);

#endif
