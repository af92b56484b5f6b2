#include "core/threads.h"

#include "core/base.h"
#include "core/memory.h"
#include "core/ranks.h"

#include <fcntl.h>
#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum { WORD_BITS = 64, NAME_BYTES = 256 };

/* What this process knows of the ranks on its node. Both counts include itself. */
typedef struct sharing {
    int ranks;
    double cores; /* each core that it may use, divided by the ranks that may use that core */
} sharing;

static void add_cores_of_place(int place, cpu_set_t *cores)
{
    int ids[CPU_SETSIZE];
    const int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE)
        return;
    omp_get_place_proc_ids(place, ids);
    for (int k = 0; k < count; k++)
        CPU_SET((size_t)ids[k], cores);
}

/* Where OpenMP binds its threads, the calling one is left with a single place of many. */
static cpu_set_t own_cores(void)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    const int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
    for (int place = 0; place < places; place++)
        add_cores_of_place(place, &cores);
    if (CPU_COUNT(&cores) > 0 || sched_getaffinity(0, sizeof cores, &cores) == 0)
        return cores;
    /* The node has more cores than a cpu_set_t, so the rank is taken to be unbound. */
    for (int core = omp_get_num_procs() - 1; core >= 0; core--)
        CPU_SET((size_t)core, &cores);
    return cores;
}

/* The launcher, as the parent process, may use all the cores that the job has on this node. */
static int count_cores_of_job(cpu_set_t own)
{
    cpu_set_t parent;
    if (sched_getaffinity(getppid(), sizeof parent, &parent) == 0)
        CPU_OR(&own, &own, &parent);
    return CPU_COUNT(&own);
}

/* The variables in which launchers give the number of the job's ranks on this node, and a rank's
 * place among them. Slurm comes last, because mpiexec can run inside it. Its count lists all nodes,
 * as in "4(x2),3", and the first is taken. */
static const struct launcher {
    const char *count, *place;
} LAUNCHERS[] = {{"OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
                 {"MPI_LOCALNRANKS", "MPI_LOCALRANKID"},
                 {"MV2_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_LOCAL_RANK"},
                 {"PALS_LOCAL_SIZE", "PALS_LOCAL_RANKID"},
                 {"SLURM_STEP_TASKS_PER_NODE", "SLURM_LOCALID"}};

/* -1 if the variable is not set. */
static long number_in(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? strtol(value, NULL, 10) : -1;
}

/* The job's ranks on this node, or 0. This is all that can be known of those outside the context's
 * communicator, since they cannot be asked. */
static long count_launched_ranks(void)
{
    for (size_t k = 0; k < RAP_COUNT(LAUNCHERS); k++)
        if (number_in(LAUNCHERS[k].count) > 0)
            return number_in(LAUNCHERS[k].count);
    return 0;
}

int rap_place_on_node(int otherwise)
{
    for (size_t k = 0; k < RAP_COUNT(LAUNCHERS); k++)
        if (number_in(LAUNCHERS[k].place) >= 0)
            return (int)(number_in(LAUNCHERS[k].place) % INT32_MAX);
    return otherwise;
}

static int threads_for_share(sharing known, cpu_set_t own)
{
    const int most = omp_get_max_threads();
    const char *asked = getenv("OMP_NUM_THREADS");
    const long launched = count_launched_ranks();
    if ((asked && *asked) || (known.ranks == 1 && launched <= 1))
        return most;
    double cores = known.cores;
    if (launched > known.ranks)
        cores = fmin(cores, count_cores_of_job(own) / (double)launched);
    /* Six sixths may add up to just under 1. */
    return (int)fmax(1, fmin(most, cores + 1e-9));
}

int rap_default_threads(void)
{
    const cpu_set_t own = own_cores();
    return threads_for_share((sharing){1, CPU_COUNT(&own)}, own);
}

/* Containers on one node differ in their host names, but have the same boot ID. */
static int64_t hash_of_node(void)
{
    char name[NAME_BYTES] = "";
    const int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (file < 0 || read(file, name, sizeof name - 1) <= 0)
        (void)gethostname(name, sizeof name - 1);
    if (file >= 0)
        (void)close(file);
    uint64_t hash = 0;
    for (const char *c = name; *c; c++)
        hash = rap_fold(hash, *c);
    return (int64_t)hash;
}

static uint64_t word_of(const cpu_set_t *cores, size_t word)
{
    uint64_t bits = 0;
    for (size_t bit = 0; bit < WORD_BITS; bit++)
        bits |= (uint64_t)(CPU_ISSET(word * WORD_BITS + bit, cores) != 0) << bit;
    return bits;
}

static size_t count_words(const cpu_set_t *cores)
{
    size_t words = CPU_SETSIZE / WORD_BITS;
    while (words > 0 && word_of(cores, words - 1) == 0)
        words--;
    return words;
}

/* Each rank has given its node, and one word of its set of cores. */
static double share_of_word(const rap_transport *t, const int64_t *nodes, const int64_t *words)
{
    double share = 0;
    for (int bit = 0; bit < WORD_BITS; bit++) {
        if (!((uint64_t)words[t->rank] >> bit & 1))
            continue;
        int users = 0;
        for (int32_t rank = 0; rank < t->ranks; rank++)
            users += nodes[rank] == nodes[t->rank] && ((uint64_t)words[rank] >> bit & 1);
        share += 1.0 / users;
    }
    return share;
}

static rap_status ask_ranks(rap_arena *scratch, const cpu_set_t *own, sharing *known)
{
    rap_context *ctx = scratch->ctx;
    const rap_transport *transport = &ctx->ranks.transport;
    int64_t *nodes = rap_allocate_host(scratch, transport->ranks, sizeof *nodes);
    int64_t *words = rap_allocate_host(scratch, transport->ranks, sizeof *words);
    RAP_TRY(scratch->status);
    const size_t word_count = rap_max_of_ranks(ctx, count_words(own));
    RAP_TRY(rap_gather(ctx, hash_of_node(), nodes));
    for (int32_t rank = 0; rank < transport->ranks; rank++)
        known->ranks += nodes[rank] == nodes[transport->rank];
    for (size_t word = 0; word < word_count; word++) {
        RAP_TRY(rap_gather(ctx, (int64_t)word_of(own, word), words));
        known->cores += share_of_word(transport, nodes, words);
    }
    return RAP_SUCCESS;
}

rap_status rap_default_threads_of_rank(rap_context *ctx, int *threads)
{
    const cpu_set_t own = own_cores();
    rap_arena scratch = {.ctx = ctx};
    sharing known = {0};
    const rap_status status = ask_ranks(&scratch, &own, &known);
    rap_release_all(&scratch);
    *threads = threads_for_share(known, own);
    return status;
}
