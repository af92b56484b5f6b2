/* Keeps OpenMP usable in the child of a fork. */
#ifndef RAP_CORE_FORKS_H
#define RAP_CORE_FORKS_H

/* Call before starting threads. A process that never asks for any is left alone. */
void rap_prepare_for_forks(void);

#endif
