/* The GPU runtime of a build that has none: it cannot be opened. */
#include "backend/backend.h"

static const char *refuse(rap_queue *queue, int place)
{
    (void)queue, (void)place;
    return "this build has no GPU back end (configure with -DRAP_GPU=hip or -DRAP_GPU=cuda)";
}

const rap_runtime rap_gpu_runtime = {.open = refuse};
