#include "help.h"
#include "flags.h"
#include "program.h"

enum { HELP_COLUMN = 32 };

static void print_flag(const flag *option)
{
    char choices[CHOICES_BYTES] = "";
    if (option->choices)
        join_choices(option, choices);
    const char *value = option->placeholder ? option->placeholder : choices;
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    width += printf("--%s%s%s", option->name, *value ? " " : "", value);
    if (!*option->help)
        printf("\n");
    else if (width + 2 > HELP_COLUMN)
        printf("\n%*s%s\n", HELP_COLUMN, "", option->help);
    else
        printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

static bool is_shared(const flag *option)
{
    return option->commands & (option->commands - 1);
}

static void print_command(const command *chosen)
{
    printf("\n%s %s %s: %s\n", program.name, chosen->name, chosen->usage, chosen->summary);
    for (const flag *option = flags; option->name; option++)
        if (option->commands == chosen->bit)
            print_flag(option);
}

void print_help(const command *chosen)
{
    chosen = chosen ? chosen : only_command();
    const char *lead = "usage:";
    for (const command *each = commands; each->name; each++)
        if (!chosen || each == chosen) {
            printf("%-6s %s %s %s [options]\n", lead, program.name, each->name, each->usage);
            lead = "";
        }
    printf("\nA matrix is a Matrix Market or CSR text file, plain or gzip; - for standard input;\n"
           "or a generated problem: poisson5:N, poisson7:N, poisson27:N, elasticity:N, mesh:N,\n"
           "diffusion2d:N,time=T, diffusion3d:N,time=T, upwind:N,time=T, supg:N,time=T,\n"
           "stokes:N,time=T, reservoir:N,time=T, edges:N,time=T with gradient:N,\n"
           "random:MxN,density=D or powerlaw:N.\n"
           "A default is in brackets, or is the first choice.\n");
    for (const command *each = commands; each->name; each++)
        if (!chosen || each == chosen)
            print_command(each);
    printf("\nCommon options\n");
    for (const flag *option = flags; option->name; option++)
        if (is_shared(option) && (!chosen || (option->commands & chosen->bit)))
            print_flag(option);
    printf("\nExit status: 0 done, 1 not converged, 2 bad usage or input,\n"
           "3 out of memory or device failure.\n");
}
