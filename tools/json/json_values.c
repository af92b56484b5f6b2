#include "json_values.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char REPLACEMENT_CHARACTER[] = {'\xEF', '\xBF', '\xBD'};

/* The bytes of the character at `text`, or 0 if it is not well-formed UTF-8 (RFC 3629). */
static int character_bytes(const unsigned char *text)
{
    static const uint32_t least_with[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    const int bytes = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    uint32_t code = text[0] & (0x7FU >> bytes);
    for (int i = 1; i < bytes; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least_with[bytes] && code <= 0x10FFFF && !is_surrogate ? bytes : 0;
}

json_t *text_value(const char *text)
{
    char *valid = calloc(strlen(text) + 1, sizeof REPLACEMENT_CHARACTER);
    if (!valid)
        return NULL;
    for (char *end = valid; *text;) {
        const size_t bytes = (size_t)character_bytes((const unsigned char *)text);
        const size_t written = bytes ? bytes : sizeof REPLACEMENT_CHARACTER;
        memcpy(end, bytes ? text : REPLACEMENT_CHARACTER, written);
        end += written;
        text += bytes ? bytes : 1;
    }
    json_t *value = json_string(valid);
    free(valid);
    return value;
}

json_t *real_value(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static void discard(json_t **container)
{
    json_decref(*container);
    *container = NULL;
}

void put_member(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0)
        discard(object);
}

void put_element(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0)
        discard(array);
}

/* json_dumpf can fail halfway, and json_dumps overlooks a failure to grow its buffer for a key. */
bool write_json(FILE *file, const json_t *document, size_t flags)
{
    const size_t bytes = json_dumpb(document, NULL, 0, flags);
    char *text = bytes ? malloc(bytes) : NULL;
    const bool is_whole = text && json_dumpb(document, text, bytes, flags) == bytes;
    if (is_whole)
        (void)fwrite(text, 1, bytes, file);
    free(text);
    return is_whole;
}
