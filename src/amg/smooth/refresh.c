#include "amg/smooth/refresh.h"

#include "amg/copies.h"
#include "amg/diagonal.h"

void rap_update_smoother(const rap_hierarchy *h, int number, bool keeps_tiny_rows)
{
    if (number > 0)
        rap_refill_copy_of_a(&h->levels[number]);
    rap_diagonal_update(&h->levels[number], keeps_tiny_rows);
    if (h->smoother->update)
        h->smoother->update(&h->levels[number]);
}
