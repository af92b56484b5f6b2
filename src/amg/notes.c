#include "amg/level.h"

const char *rap_note_string(rap_note note)
{
    switch (note) {
    case RAP_NOTE_REBUILD_DUE:
        return "a rebuild is due: the coarse levels were made for other fixed or dominant rows, "
               "for "
               "other contrasts, or for a much shorter time step";
    case RAP_NOTE_UNSMOOTHED_P:
        return "P is left unsmoothed where convection rules or a row is dense";
    case RAP_NOTE_LEAN_P:
        return "P has fewer entries than usual, to keep memory proportional to the matrix";
    case RAP_NOTE_SMOOTHED_LAST_LEVEL:
        return "coarsening stopped at a level that is too large to invert, and is only smoothed";
    case RAP_NOTE_MILD_SMOOTHER:
        return "Chebyshev smoothing would diverge, so a milder polynomial takes its place";
    case RAP_NOTE_FEWER_VISITS:
        return "the cycle returns to coarser levels less often, because they shrink slowly";
    case RAP_NOTE_ZERO_ROWS:
        return "rows and columns that are wholly zero are left out";
    case RAP_NOTE_SCALED:
        return "rows or columns differ in scale, so the levels are those of a scaled copy";
    }
    return "unknown note";
}

void rap_set_note(rap_level *level, rap_note note, bool applies)
{
    level->notes = applies ? level->notes | note : level->notes & ~(uint32_t)note;
    if (applies)
        rap_log(level->arena.ctx, RAP_LOG_INFO, "level %d, of %" PRId64 " rows: %s", level->number,
                level->op.rows.total, rap_note_string(note));
}
