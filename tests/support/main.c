#include "support/buffers.h"
#include "support/types.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77 };

static int run_suite(void)
{
    if (!has_type(DOUBLE_32)) {
        puts("skipped: the tests need double values with 32-bit indices (d_32 in RAP_TYPES)");
        return EXIT_SKIPPED;
    }
    SRunner *runner = srunner_create(test_suite());
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(void)
{
    const rap_status opened = open_buffers();
    if (opened != RAP_SUCCESS) {
        const bool skip = opened == RAP_ERROR_NO_DEVICE;
        printf("%s: %s\n", skip ? "skipped" : "failed", rap_status_string(opened));
        return skip ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    const int status = run_suite();
    close_buffers();
    return status;
}
