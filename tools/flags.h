/* The table of flags, from which parsing and help both work. */
#ifndef RAP_TOOLS_FLAGS_H
#define RAP_TOOLS_FLAGS_H

#include "settings.h"

enum { SOLVE = 1, MULTIPLY = 2, GALERKIN = 4, CONVERT = 8, ALL_COMMANDS = 15 };

/* By the type of the field that a flag sets. */
typedef enum flag_kind {
    FLAG_SWITCH, /* bool */
    FLAG_NAME,   /* const char * */
    FLAG_NAMES,  /* name_list; may be repeated */
    FLAG_CHOICE, /* an enum */
    FLAG_INT32,
    FLAG_INT64,
    FLAG_BYTES, /* int64_t, with an optional K, M, G or T */
    FLAG_REAL,  /* double */
    FLAG_SCALAR
} flag_kind;

/* What a number of 0 becomes. The library would take it for "default". */
typedef enum zero_rule { ZERO_IS_REFUSED, ZERO_IS_NONE, ZERO_IS_KEPT } zero_rule;

/* What is done with the names that a flag gives. No output may overwrite a file that is used. */
typedef enum file_use {
    NO_FILE,
    READS_MATRIX, /* a file, or a generated problem */
    READS_DENSE,
    WRITES_FILE,
    WRITES_LEVELS
} file_use;

typedef struct flag {
    const char *name;
    unsigned commands;
    flag_kind kind;
    size_t field; /* its offset in settings */
    const char *placeholder;
    const char *help;
    const char *(*choices)(int value); /* its name; NULL past the last */
    zero_rule zero;
    file_use use;
    bool in_place; /* this is -o, or an input of the result's kind, which -o may replace */
    char letter;
} flag;

enum { MAX_FLAGS = 80, CHOICES_BYTES = 128 };

/* It ends with an element that has no name. */
extern const flag flags[];

/* The flag's choices as "a|b|c". */
void join_choices(const flag *option, char text[CHOICES_BYTES]);

/* What the command line gave for a FLAG_NAME or FLAG_NAMES. */
name_list names_given(settings *given, const flag *option);

#endif
