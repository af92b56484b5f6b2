/* The host memory of a library that does not count its own, from Linux's accounts of the process.
 * They leave out pages that were allocated but never touched. Mapped files and shared memory are
 * left out here too. A count that cannot be had is NaN. */
#ifndef BENCH_RESIDENT_H
#define BENCH_RESIDENT_H

/* Returns the bytes in use now, from which a new peak starts. */
double resident_reset_peak(void);

/* The most bytes in use since then. */
double resident_peak_bytes(void);

#endif
