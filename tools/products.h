/* rapamg multiply and rapamg galerkin */
#ifndef RAP_TOOLS_PRODUCTS_H
#define RAP_TOOLS_PRODUCTS_H

#include "session.h"

rap_status run_multiply(session *s);
rap_status run_galerkin(session *s);

#endif
