/* What the command and the benchmark add to Jansson.
 *
 * A value is NULL if memory ran out. That propagates to whatever the value is put into, so a
 * document is whole or NULL, and only writing it needs a check. */
#ifndef RAP_TOOLS_JSON_VALUES_H
#define RAP_TOOLS_JSON_VALUES_H

#include <jansson.h>

#include <stdbool.h>
#include <stdio.h>

/* Each byte that is not UTF-8 becomes U+FFFD. */
json_t *text_value(const char *text);

/* NaN and infinity become null. */
json_t *real_value(double number);

/* Both take over `value`. On failure they release the container and make it NULL. */
void put_member(json_t **object, const char *key, json_t *value);
void put_element(json_t **array, json_t *value);

/* With Jansson's `flags`. False, with nothing written, if `document` is NULL or memory runs out;
 * the file keeps its own errors. */
bool write_json(FILE *file, const json_t *document, size_t flags);

#endif
