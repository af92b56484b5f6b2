/* rapamg's side of the benchmark. Its times include allocation. */
#include "own/hierarchy.h"
#include "own/products.h"
#include "own/sequence.h"
#include "own/spmm.h"

const bench_library bench_rapamg = {.name = "rapamg",
                                    .hierarchy = own_hierarchy,
                                    .sequence = own_sequence,
                                    .products = own_products,
                                    .spmm = own_spmm};
