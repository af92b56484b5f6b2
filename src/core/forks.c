/* GCC's OpenMP runtime keeps a pool of idle workers for each thread that has opened a parallel
 * region. The child of a fork inherits the forking thread's pool but not its workers, and waits for
 * them for ever in its first region, whether that is ours or the program's. The child cannot
 * discard the pool, so it is ended before the fork, and each process starts another when it needs
 * one.
 *
 * Other threads' pools are not touched, and the child has no way to reach them. Inside a parallel
 * region the runtime refuses; the child's regions are then nested, and those use no pool. The C
 * library forgets the handler if this library is unloaded. */
#include "core/forks.h"

#include <omp.h>
#include <pthread.h>

#ifdef KMP_VERSION_MAJOR

/* LLVM's and Intel's runtimes have handlers of their own. A pause there would reach all threads. */
void rap_prepare_for_forks(void) {}

#else

static void end_idle_workers(void)
{
    (void)omp_pause_resource_all(omp_pause_soft);
}

static void add_handler(void)
{
    (void)pthread_atfork(end_idle_workers, NULL, NULL);
}

void rap_prepare_for_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, add_handler);
}

#endif
