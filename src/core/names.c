/* No switch has a default, so that the compiler reports a value that lacks a name. */
#include <rapamg/amg.h>
#include <rapamg/context.h>
#include <rapamg/names.h>

const char *rap_backend_name(int backend)
{
    switch ((rap_backend)backend) {
    case RAP_BACKEND_AUTO:
        return "auto";
    case RAP_BACKEND_CPU:
        return "cpu";
    case RAP_BACKEND_GPU:
        return "gpu";
    }
    return NULL;
}

const char *rap_cycle_name(int cycle)
{
    switch ((rap_cycle)cycle) {
    case RAP_CYCLE_V:
        return "v";
    case RAP_CYCLE_W:
        return "w";
    case RAP_CYCLE_F:
        return "f";
    }
    return NULL;
}

const char *rap_reuse_name(int reuse)
{
    switch ((rap_reuse)reuse) {
    case RAP_REUSE_GALERKIN:
        return "galerkin";
    case RAP_REUSE_WEIGHTS:
        return "weights";
    case RAP_REUSE_REBUILD:
        return "rebuild";
    case RAP_REUSE_AUTO:
        return "auto";
    }
    return NULL;
}

const char *rap_mixed_precision_name(int mixed)
{
    switch ((rap_mixed_precision)mixed) {
    case RAP_MIXED_AUTO:
        return "auto";
    case RAP_MIXED_ON:
        return "on";
    case RAP_MIXED_OFF:
        return "off";
    case RAP_MIXED_SHORT:
        return "short";
    }
    return NULL;
}

const char *rap_schur_approximation_name(int approximation)
{
    switch ((rap_schur_approximation)approximation) {
    case RAP_SCHUR_AUTO:
        return "auto";
    case RAP_SCHUR_DIAGONAL:
        return "diagonal";
    case RAP_SCHUR_FIXED_STRESS:
        return "fixed-stress";
    case RAP_SCHUR_SIMPLE:
        return "simple";
    case RAP_SCHUR_CAHOUET_CHABARD:
        return "cahouet-chabard";
    case RAP_SCHUR_COMMUTATOR:
        return "commutator";
    case RAP_SCHUR_GIVEN:
        return "given";
    }
    return NULL;
}

const char *rap_part_name(int part)
{
    switch ((rap_part)part) {
    case RAP_PART_WHOLE:
        return "whole";
    case RAP_PART_FIRST_FIELD:
        return "first-field";
    case RAP_PART_SCHUR:
        return "schur";
    case RAP_PART_PRESSURE:
        return "pressure";
    case RAP_PART_GRADIENT:
        return "gradient";
    case RAP_PART_VECTOR_X:
        return "vector-x";
    case RAP_PART_VECTOR_Y:
        return "vector-y";
    case RAP_PART_VECTOR_Z:
        return "vector-z";
    }
    return NULL;
}
