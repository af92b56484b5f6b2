/* Gathers one JSON object, to print it last. `key` is NULL for an element of an array. */
#ifndef RAP_TOOLS_JSON_H
#define RAP_TOOLS_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Starts zeroed, and without json_start ignores what it is given. */
typedef struct json {
    FILE *members;
    char *text;
    size_t bytes;
    bool needs_comma;
} json;

/* Both are false if memory runs out. */
bool json_start(json *out);
bool json_print(json *out);

/* `bracket` is one of { [ to open and } ] to close. */
void json_open(json *out, const char *key, char bracket);
void json_close(json *out, char bracket);

/* Bytes that are not UTF-8 become U+FFFD. */
void json_text(json *out, const char *key, const char *text);
void json_integer(json *out, const char *key, int64_t value);
/* NaN and infinity become null. */
void json_real(json *out, const char *key, double value);
void json_bool(json *out, const char *key, bool value);

#endif
