/* Visits the columns of all products and entries of D in one row of C, in no particular order. */
#ifndef RAP_SPGEMM_KERNELS_GPU_ROW_COLUMNS_HIP
#define RAP_SPGEMM_KERNELS_GPU_ROW_COLUMNS_HIP

/* A thread's place among the 2^bits that share a row of C. Of those, 2^b_bits share a row of B. */
struct team {
    int member, bits, b_bits;
};

/* Two entries of a typical row of B for each thread. */
RAP_HOST_FN int bits_for_b(int64_t products, int64_t a_entries, int team_bits)
{
    int bits = 0;
    while (bits < team_bits && (4 * a_entries << bits) < products)
        bits++;
    return bits;
}

/* Calls visit(columns, length, first, stride, sorted) with this thread's share of each row. */
template <typename Visit> RAP_FN void visit_rows(const operands &in, int64_t i, team t, Visit visit)
{
    const int b_lanes = 1 << t.b_bits;
    const int64_t end = start_of(in.a, i + 1);
    for (int64_t entry = int64_t(start_of(in.a, i)) + (t.member >> t.b_bits); entry < end;
         entry += 1 << (t.bits - t.b_bits)) {
        const rap_offset *row = in.b.offsets + in.a.columns[entry];
        visit(in.b.columns + row[0], row[1] - row[0], t.member & (b_lanes - 1), b_lanes,
              in.b_sorted);
    }
    if (in.d.nnz)
        visit(in.d.columns + in.d.offsets[i], row_length(in.d, i), t.member, 1 << t.bits, false);
}

#endif
