#include <limits.h>
enum { WIDE = 1L << 62, LAST = 0x7fffffff };
long extremes(long *v, unsigned n, int shift) {
    long least = LONG_MIN, table[4][LAST % 5] = {[3] = {1}};
    for (long i = 9223372036854775807; i > -9223372036854775807 - 1; i -= WIDE)
        least += v[i % n] / -1 + (table[i & 3][1] << 63) - (least >> shift) * 18446744073709551615u;
    return least + (char)1e300 + '\377';
}
