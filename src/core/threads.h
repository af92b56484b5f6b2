/* The default number of threads: a process's share of the cores of its node, which is the machine
 * that it runs on. A core is a CPU as the system numbers them, so it may be a hardware thread. */
#ifndef RAP_CORE_THREADS_H
#define RAP_CORE_THREADS_H

#include "core/context.h"

/* For a context that has no other ranks to ask. */
int rap_default_threads(void);

/* This process's place among the job's ranks on its node, if its launcher tells; else `otherwise`.
 */
int rap_place_on_node(int otherwise);

/* Collective, also for ranks that have been given a number of threads. */
rap_status rap_default_threads_of_rank(rap_context *ctx, int *threads);

#endif
