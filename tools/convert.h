/* rapamg convert */
#ifndef RAP_TOOLS_CONVERT_H
#define RAP_TOOLS_CONVERT_H

#include "session.h"

rap_status run_convert(session *s);

#endif
