/* The table of Krylov methods. Each is a file that defines a rap_krylov_method. */
#ifndef RAP_KRYLOV_METHODS_H
#define RAP_KRYLOV_METHODS_H

#include "krylov/inner.h"

/* `krylov` is not RAP_KRYLOV_AUTO. */
const rap_krylov_method *rap_krylov_method_of(rap_krylov krylov);

#endif
