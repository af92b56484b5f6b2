/* A copy of a pattern that takes little memory where it is regular. A run of rows that each repeat
 * the one before, moved on by a step, is stored as its first. */
#ifndef RAP_CORE_PATTERN_RECORD_H
#define RAP_CORE_PATTERN_RECORD_H

#include "core/local_csr.h"

rap_status rap_record_pattern(rap_arena *arena, rap_local_csr a, rap_pattern_record *record);

/* Gives `a`, which has the recorded matrix's sizes, its pattern in arrays of its own, and room for
 * values. */
rap_status rap_restore_pattern(rap_arena *arena, rap_pattern_record record, rap_local_csr *a);

#endif
