/* Names that only the command has, in the manner of <rapamg/names.h>: NULL past the last value. */
#ifndef RAP_TOOLS_NAMES_H
#define RAP_TOOLS_NAMES_H

const char *precision_name(int real_type);
const char *index_name(int index_type);
const char *format_name(int format);
const char *output_format_name(int format);
const char *krylov_name(int krylov);
const char *norm_name(int norm);
const char *baseline_name(int baseline);

/* Of the rap_note 1 << bit. */
const char *note_name(int bit);

#endif
