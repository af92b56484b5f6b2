#include "fields.h"
#include "ranks.h"

#include <petscdm.h>

static PetscErrorCode append(field_list *fields, IS rows)
{
    PetscFunctionBegin;
    PetscCall(PetscRealloc((size_t)(fields->count + 1) * sizeof(IS), &fields->rows));
    PetscCall(PetscObjectReference((PetscObject)rows));
    fields->rows[fields->count++] = rows;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_add_field(PC pc, const char *name, IS rows)
{
    plugin *self = pc->data;
    (void)name;
    return self->setups > 0 ? PETSC_SUCCESS : append(&self->given_fields, rows);
}

PetscErrorCode plugin_free_fields(field_list *fields)
{
    PetscFunctionBegin;
    while (fields->count > 0)
        PetscCall(ISDestroy(&fields->rows[--fields->count]));
    PetscCall(PetscFree(fields->rows));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode list_blocks(Mat nest, field_list *fields)
{
    PetscFunctionBegin;
    PetscCall(MatNestGetSize(nest, &fields->count, NULL));
    PetscCall(PetscMalloc1((size_t)fields->count, &fields->rows));
    PetscCall(MatNestGetISs(nest, fields->rows, NULL));
    for (PetscInt k = 0; k < fields->count; k++)
        PetscCall(PetscObjectReference((PetscObject)fields->rows[k]));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode list_implied_fields(PC pc, field_list *fields)
{
    PetscBool is_nest = PETSC_FALSE;
    DM dm = NULL;
    PetscFunctionBegin;
    PetscCall(PetscObjectTypeCompare((PetscObject)pc->pmat, MATNEST, &is_nest));
    PetscCall(PCGetDM(pc, &dm));
    if (is_nest)
        PetscCall(list_blocks(pc->pmat, fields));
    else if (dm)
        PetscCall(DMCreateFieldDecomposition(dm, &fields->count, NULL, &fields->rows, NULL));
    if (!fields->rows)
        fields->count = 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

typedef struct labelling {
    PetscInt first, end; /* the rank's rows */
    int32_t *kinds;      /* from 1; 0 until a field has the row */
    int32_t used_kinds;
    PetscInt labelled;
    PetscBool is_valid; /* all rows so far were the rank's, and came once */
} labelling;

static PetscErrorCode label_field(IS field, labelling *job)
{
    const PetscInt *rows = NULL;
    PetscInt count = 0, block_size = 1;
    PetscFunctionBegin;
    PetscCall(ISGetLocalSize(field, &count));
    PetscCall(ISGetBlockSize(field, &block_size));
    PetscCall(ISGetIndices(field, &rows));
    for (PetscInt k = 0; job->is_valid && k < count; k++) {
        job->is_valid =
            job->first <= rows[k] && rows[k] < job->end && job->kinds[rows[k] - job->first] == 0;
        if (job->is_valid)
            job->kinds[rows[k] - job->first] = job->used_kinds + 1 + (int32_t)(k % block_size);
    }
    PetscCall(ISRestoreIndices(field, &rows));
    job->used_kinds += (int32_t)block_size;
    job->labelled += count;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A DM need not be that of the matrix, so only a given list may leave rows out. */
static PetscErrorCode label_rows(PC pc, field_list fields, PetscBool is_given, PetscInt *count,
                                 int32_t **kinds)
{
    labelling job = {.is_valid = PETSC_TRUE};
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(pc->pmat, &job.first, &job.end));
    const PetscInt rows = job.end - job.first;
    PetscCall(PetscCalloc1((size_t)rows + 1, &job.kinds));
    for (PetscInt k = 0; k < fields.count; k++)
        PetscCall(label_field(fields.rows[k], &job));
    PetscBool has_all = job.labelled == rows;
    PetscCall(plugin_agree(pc->pmat, &has_all));
    PetscCall(plugin_agree(pc->pmat, &job.is_valid));
    for (PetscInt row = 0; row < rows; row++)
        job.kinds[row] = job.kinds[row] > 0 ? job.kinds[row] - 1 : job.used_kinds;
    const PetscInt found = fields.count + (has_all ? 0 : 1);
    if (job.is_valid && (has_all || is_given) && found > 1) {
        *count = found;
        *kinds = job.kinds;
    } else {
        PetscCall(PetscInfo(pc, "The fields do not divide each rank's rows, and are not used\n"));
        PetscCall(PetscFree(job.kinds));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plugin_gather_fields(PC pc, PetscInt *count, int32_t **kinds)
{
    const plugin *self = pc->data;
    field_list implied = {0};
    PetscFunctionBegin;
    *count = 0;
    *kinds = NULL;
    if (self->given_fields.count > 0)
        PetscFunctionReturn(label_rows(pc, self->given_fields, PETSC_TRUE, count, kinds));
    PetscCall(list_implied_fields(pc, &implied));
    if (implied.count > 1)
        PetscCall(label_rows(pc, implied, PETSC_FALSE, count, kinds));
    PetscFunctionReturn(plugin_free_fields(&implied));
}
