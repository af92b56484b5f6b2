#include "names.h"
#include "settings.h"

static const char *name_at(const char *const *names, size_t count, int value)
{
    return (size_t)value < count ? names[value] : NULL;
}

const char *precision_name(int real_type)
{
    static const char *const names[] = {"double", "single"};
    return name_at(names, COUNT(names), real_type);
}

const char *index_name(int index_type)
{
    static const char *const names[] = {"32", "mixed", "64"};
    return name_at(names, COUNT(names), index_type);
}

const char *format_name(int format)
{
    static const char *const names[] = {"auto",  "matrix-market", "csr-text",
                                        "petsc", "petsc-real",    "petsc-complex"};
    return name_at(names, COUNT(names), format);
}

/* PETSc's binary formats are read but not written. */
const char *output_format_name(int format)
{
    return format < RAP_FORMAT_PETSC ? format_name(format) : NULL;
}

const char *krylov_name(int krylov)
{
    static const char *const names[] = {"auto", "cg", "gmres", "bicgstab", "none"};
    return name_at(names, COUNT(names), krylov);
}

const char *norm_name(int norm)
{
    static const char *const names[] = {"auto", "plain", "scaled", "preconditioned", "l1"};
    return name_at(names, COUNT(names), norm);
}

const char *baseline_name(int baseline)
{
    static const char *const names[] = {"right-side", "first-residual"};
    return name_at(names, COUNT(names), baseline);
}

const char *note_name(int bit)
{
    static const char *const names[] = {"rebuild-due",         "unsmoothed-p",  "lean-p",
                                        "smoothed-last-level", "mild-smoother", "fewer-visits",
                                        "zero-rows",           "scaled",        "reordered",
                                        "host-solve",          "no-fsai"};
    return name_at(names, COUNT(names), bit);
}
