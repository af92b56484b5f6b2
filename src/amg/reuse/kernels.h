/* The kernels that compare the finest rows with those of an earlier update. */
#ifndef RAP_AMG_REUSE_KERNELS_H
#define RAP_AMG_REUSE_KERNELS_H

#include "amg/operator/kernels.h"

/* What the own rows were like at the last rebuild; see reuse/contrast.h. */
typedef struct rap_contrast_record {
    uint8_t *strong_links; /* a bit for each entry near the diagonal */
    int link_bytes;        /* for a row; at most 4 */
    int16_t *log_diagonals;
} rap_contrast_record;

/* What the finest rows were like at the last rebuild. It has no arrays if other values could not
 * give other levels. */
typedef struct rap_build_record {
    const uint16_t *ratios;
    rap_contrast_record contrasts;
} rap_build_record;

typedef struct rap_fit_job {
    rap_local_csr a; /* the square one */
    const void *positions;
    rap_build_record record;
    const void *sums;          /* of the own rows; NULL leaves their ratios out */
    double tolerated_fraction; /* of a row's strongest link, that another may fall to */
    uint64_t *cells;
} rap_fit_job;

/* A diagonal's change is counted in units of a logarithm. A cell holds it plus the bias. */
enum { RAP_UNITS_IN_OCTAVE = 8, RAP_CHANGE_BIAS = 1 << 16 };
enum { RAP_FAINTEST_LINK, RAP_LARGEST_RISE, RAP_LARGEST_FALL, RAP_CONTRAST_CELLS };

/* The own entries and row sums when the coarse levels were last computed; see reuse/drift.h. Each
 * has its sign, and its size in units of a logarithm. */
typedef struct rap_drift_record {
    uint16_t *entries, *sums;
} rap_drift_record;

enum { RAP_DRIFT_UNITS_IN_OCTAVE = 16 };

typedef struct rap_drift_job {
    rap_local_csr a; /* the own rows */
    const void *positions;
    const void *sums, *sizes;     /* of those; the sizes may be NULL */
    double rounding;              /* a sum within this fraction of its row's size counts as zero */
    int16_t most_rise, most_fall; /* in units */
    rap_drift_record record;
} rap_drift_job;

typedef struct rap_reuse_value_kernels {
    /* See kernels/row_sum_ratio.h. */
    void (*sum_rows)(rap_queue *queue, rap_local_csr a, void *sums);
    void (*find_ratios)(rap_queue *queue, rap_local_csr a, const void *positions, const void *sums,
                        uint16_t *ratios);

    /* See reuse/contrast.h. The mirror is read only for a matrix with one-way links. */
    void (*record_contrasts)(rap_queue *queue, rap_local_csr a, rap_local_csr mirror,
                             bool has_one_way_links, const void *positions,
                             rap_contrast_record record);
    int64_t (*sum_changes)(rap_queue *queue, rap_local_csr a, const void *positions,
                           rap_contrast_record record, rap_row_sample sample, int power);
    /* Reports a strong link that has become fainter than tolerated, and the diagonal's changes.
     * Returns the row-sum ratio that the rows have lost. */
    double (*compare_rows)(rap_queue *queue, rap_fit_job job);

    /* For real values. The first returns the number of rows that are not those of a dominant
     * M-matrix. The second returns the units by which all entries have changed, or infinity if one
     * of them or a row sum has changed too much. */
    int64_t (*record_values)(rap_queue *queue, rap_drift_job job);
    double (*sum_drift)(rap_queue *queue, rap_drift_job job);
} rap_reuse_value_kernels;

extern const rap_reuse_value_kernels
    *const rap_reuse_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
