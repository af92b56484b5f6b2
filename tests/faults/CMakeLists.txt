find_package(OpenMP REQUIRED COMPONENTS C)
rap_add_test(faults SOURCES allocations.c endurance.c suite.c workload.c LIBRARIES OpenMP::OpenMP_C)
# A program of its own, in which OpenMP starts no thread: ThreadSanitizer cannot follow libgomp.
rap_add_test(threads SOURCES threads.c workload.c LABELS threads)
