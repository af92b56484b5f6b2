/* Looks into the command's JSON. Jansson refuses invalid UTF-8, NaN, and text after the object. */
#include "command/suite.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const json_t *child_of(const json_t *parent, const char *key)
{
    if (!json_is_array(parent))
        return json_object_get(parent, key);
    char *end = NULL;
    const size_t index = strtoul(key, &end, 10);
    return *end ? NULL : json_array_get(parent, index);
}

const char *json_at(const char *text, const char *path)
{
    json_error_t error;
    ck_assert_int_eq(text[0], '{');
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(root, "not JSON (%s): %.1000s", error.text, text);
    const json_t *value = root;
    for (char *keys = text_of("%s", path); value && keys;)
        value = child_of(value, strsep(&keys, "."));
    const char *found = value ? keep(json_dumps(value, JSON_ENCODE_ANY), free) : NULL;
    json_decref(root);
    return found;
}

double json_number(const char *text, const char *path)
{
    const char *value = json_at(text, path);
    char *end = NULL;
    const double parsed = value ? strtod(value, &end) : 0;
    ck_assert_msg(end && !*end, "%s is not a number in %.1000s", path, text);
    return parsed;
}

void assert_json(const char *text, const char *path, const char *expected)
{
    ck_assert_pstr_eq(json_at(text, path), expected);
}
