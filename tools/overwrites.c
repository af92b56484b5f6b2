#include "overwrites.h"
#include "descriptors.h"
#include "flags.h"
#include "inputs.h"
#include "outputs.h"
#include "places.h"

#include <stdlib.h>
#include <unistd.h>

enum { LABEL_BYTES = 1024 };

typedef struct used_file {
    char label[LABEL_BYTES]; /* in messages */
    place where;
    bool is_output;
    bool is_stream; /* an output through an open descriptor, which adds to the file */
    bool is_report; /* the stream for people */
    bool in_place;  /* -o, or an input that -o may replace */
} used_file;

typedef struct file_list {
    used_file *files;
    int count;
    int32_t levels; /* that --write-levels writes */
    bool may_replace_operands;
} file_list;

static rap_status add_file(session *s, file_list *list, used_file file, const char *flag_name,
                           const char *name)
{
    used_file *files = reallocarray(list->files, (size_t)list->count + 1, sizeof *files);
    if (!files)
        return FAIL(s, RAP_ERROR_OUT_OF_MEMORY, "out of memory");
    if (flag_name)
        (void)snprintf(file.label, sizeof file.label, "%.900s (--%s)", name, flag_name);
    else
        (void)snprintf(file.label, sizeof file.label, "%.900s", name);
    files[list->count++] = file;
    list->files = files;
    return RAP_SUCCESS;
}

/* An input that is missing cannot be lost, and has its own message later. */
static rap_status add_input(session *s, file_list *list, const flag *option, const char *name)
{
    if (option->use == READS_MATRIX && rap_is_problem(name))
        return RAP_SUCCESS;
    const used_file file = {.where = is_standard_input(name) ? place_of_descriptor(STDIN_FILENO)
                                                             : place_of_path(name),
                            .in_place = option->in_place};
    return *file.where.new_name ? RAP_SUCCESS : add_file(s, list, file, option->name, name);
}

static rap_status add_output(session *s, file_list *list, const flag *option, const char *name)
{
    const int descriptor = descriptor_of_output(name);
    const used_file file = {.where = descriptor >= 0 ? place_of_descriptor(descriptor)
                                                     : place_of_path(name),
                            .is_output = true,
                            .is_stream = descriptor >= 0,
                            .in_place = option->in_place};
    return add_file(s, list, file, option->name, name);
}

static rap_status add_levels(session *s, file_list *list, const flag *option, const char *folder)
{
    const int32_t levels = list->levels;
    const used_file itself = {.where = place_of_path(folder), .is_output = true};
    TRY(add_file(s, list, itself, option->name, folder));
    for (int32_t i = 0; i < levels; i++) {
        TRY(add_output(s, list, option, level_path(folder, 'A', i).text));
        if (i + 1 < levels)
            TRY(add_output(s, list, option, level_path(folder, 'P', i).text));
    }
    return RAP_SUCCESS;
}

static rap_status add_names(session *s, file_list *list, const flag *option, name_list given)
{
    for (int i = 0; i < given.count; i++) {
        if (option->use == WRITES_LEVELS)
            TRY(add_levels(s, list, option, given.names[i]));
        else if (option->use == WRITES_FILE)
            TRY(add_output(s, list, option, given.names[i]));
        else
            TRY(add_input(s, list, option, given.names[i]));
    }
    return RAP_SUCCESS;
}

static rap_status add_report(session *s, file_list *list)
{
    const bool on_error = s->report == stderr;
    const used_file file = {.where = place_of_descriptor(on_error ? STDERR_FILENO : STDOUT_FILENO),
                            .is_output = true,
                            .is_stream = true,
                            .is_report = !s->given.json};
    return add_file(s, list, file, NULL, on_error ? "standard error" : "standard output");
}

static rap_status list_files(session *s, file_list *list)
{
    const flag operand = {.use = READS_MATRIX, .in_place = list->may_replace_operands};
    TRY(add_names(s, list, &operand, s->given.operands));
    for (const flag *option = flags; option->name; option++)
        if (option->use != NO_FILE)
            TRY(add_names(s, list, option, names_given(&s->given, option)));
    return add_report(s, list);
}

static bool may_share_a_file(const used_file *output, const used_file *other)
{
    /* -o is renamed over the input after all is read; a stream would be appended to it. */
    if (!other->is_output)
        return output->in_place && other->in_place && !output->is_stream;
    /* As after 2>&1, where the one follows the other. */
    return output->is_stream && other->is_stream && (output->is_report || other->is_report);
}

static rap_status check_output(session *s, const file_list *list, const used_file *output)
{
    for (const used_file *other = list->files; other < list->files + list->count; other++) {
        if (other == output || !is_same_place(&output->where, &other->where) ||
            may_share_a_file(output, other))
            continue;
        if (other->is_output)
            return BAD_USAGE(s, "two outputs are the same file: %s and %s", output->label,
                             other->label);
        return BAD_USAGE(s, "%s would overwrite the input %s", output->label, other->label);
    }
    return RAP_SUCCESS;
}

static rap_status check_files(session *s, file_list list)
{
    rap_status status = list_files(s, &list);
    for (int i = 0; status == RAP_SUCCESS && i < list.count; i++)
        if (list.files[i].is_output)
            status = check_output(s, &list, &list.files[i]);
    free(list.files);
    return status;
}

/* A product or a conversion may take the place of an operand, but a solution is no matrix. */
rap_status refuse_overwrites(session *s, bool is_solve)
{
    const int32_t usual = 32;
    const int32_t limit = s->given.amg.max_levels;
    return check_files(s, (file_list){.levels = limit > 0 && limit < usual ? limit : usual,
                                      .may_replace_operands = !is_solve});
}

rap_status refuse_overwrites_by_levels(session *s, int32_t levels)
{
    return check_files(s, (file_list){.levels = levels});
}
