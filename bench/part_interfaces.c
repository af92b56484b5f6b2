/* The part that takes the same step through each of rapamg's interfaces. */
#include "interfaces/calls_from_c.h"
#include "interfaces/plugin.h"
#include "parts.h"
#include "record.h"

#include <stdio.h>

void bench_run_interfaces(bench_run *run)
{
    if (!(run->options->parts & BENCH_PART_INTERFACES))
        return;
    if (run->physics != BENCH_ONE_FIELD) {
        (void)puts("interfaces is left out: the problem is coupled");
        return;
    }
    bench_begin_part(run, BENCH_INTERFACES, (bench_work){0});
    interfaces_time_calls(run);
#ifdef BENCH_WITH_PLUGIN
    interfaces_time_plugin(run);
#endif
}
