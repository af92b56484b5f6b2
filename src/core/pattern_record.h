/* A compressed copy of a pattern. In a run of rows, each has the columns of the row before it plus
 * a fixed stride. Only the first row of each run is stored. */
#ifndef RAP_CORE_PATTERN_RECORD_H
#define RAP_CORE_PATTERN_RECORD_H

#include "core/local_csr.h"

rap_status rap_record_pattern(rap_arena *arena, rap_local_csr a, rap_pattern_record *record);

/* Gives `a`, which has the recorded matrix's sizes, its pattern in arrays of its own, and room for
 * values. */
rap_status rap_restore_pattern(rap_arena *arena, rap_pattern_record record, rap_local_csr *a);

#endif
