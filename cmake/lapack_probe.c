/* Prints the width of LAPACK's integers, from how much it writes when asked for its version. */
#include <stdint.h>
#include <stdio.h>

void ilaver_(int32_t *major, int32_t *minor, int32_t *patch);

int main(void)
{
    _Alignas(int64_t) int32_t version[3][2] = {{-1, -1}, {-1, -1}, {-1, -1}};
    ilaver_(version[0], version[1], version[2]);
    return printf("%d-bit integers\n", version[0][1] == -1 ? 32 : 64) < 0;
}
