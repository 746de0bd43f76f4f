/* What every file is taken to know in place of the system's headers: those of a 64-bit Unix.
   A function is listed for its name and what it returns; its parameters are of no use here. */

#define __STDC__ 1
#define __STDC_VERSION__ 201710L
#define __STDC_HOSTED__ 1
#define __GNUC__ 12
#define __GNUC_MINOR__ 0
#define __linux__ 1
#define __unix__ 1
#define __LP64__ 1

#define __builtin_expect(value, expected) (value)
#define INT8_C(n) n
#define INT16_C(n) n
#define INT32_C(n) n
#define INT64_C(n) n##L
#define INTMAX_C(n) n##L
#define UINT8_C(n) n
#define UINT16_C(n) n
#define UINT32_C(n) n##U
#define UINT64_C(n) n##UL
#define UINTMAX_C(n) n##UL

typedef _Bool bool;
typedef signed char int8_t, int_least8_t, int_fast8_t, __int8;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t, u_int8_t, u_char, char8_t;
typedef short int16_t, int_least16_t;
typedef unsigned short uint16_t, uint_least16_t, u_int16_t, u_short, ushort, char16_t, in_port_t;
typedef int int32_t, int_least32_t, wchar_t, pid_t, sig_atomic_t, clockid_t;
typedef unsigned uint32_t, uint_least32_t, u_int32_t, u_int, uint, char32_t, wint_t;
typedef unsigned mode_t, uid_t, gid_t, socklen_t, in_addr_t, useconds_t;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intmax_t, intptr_t;
typedef long ssize_t, ptrdiff_t, off_t, time_t, clock_t;
typedef unsigned long size_t, uint64_t, uintptr_t, uintmax_t;
typedef unsigned long uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t, u_int64_t, u_long, ulong;
typedef __int128 __int128_t;
typedef unsigned __int128 __uint128_t;
typedef float float_t;
typedef double double_t;
typedef struct FILE FILE;
typedef struct va_list va_list, __builtin_va_list;

constexpr void *NULL = 0, *nullptr = 0;
constexpr int true = 1, false = 0, EOF = -1, EXIT_SUCCESS = 0, EXIT_FAILURE = 1;
constexpr int BUFSIZ = 8192, SEEK_SET = 0, SEEK_CUR = 1, SEEK_END = 2, RAND_MAX = 2147483647;
constexpr int CHAR_BIT = 8, CHAR_MIN = -128, CHAR_MAX = 127, SCHAR_MIN = -128, SCHAR_MAX = 127, UCHAR_MAX = 255;
constexpr int SHRT_MIN = -32768, SHRT_MAX = 32767, USHRT_MAX = 65535;
constexpr int INT8_MIN = -128, INT8_MAX = 127, UINT8_MAX = 255, INT16_MIN = -32768, INT16_MAX = 32767,
    UINT16_MAX = 65535;
constexpr int INT_MIN = 0x80000000, INT_MAX = 0x7fffffff, INT32_MIN = INT_MIN, INT32_MAX = INT_MAX,
    __INT_MAX__ = INT_MAX;
constexpr unsigned UINT_MAX = -1, UINT32_MAX = -1, WEOF = -1;
constexpr long LONG_MAX = 0x7fffffffffffffff, LLONG_MAX = LONG_MAX, INT64_MAX = LONG_MAX, INTMAX_MAX = LONG_MAX,
    INTPTR_MAX = LONG_MAX, PTRDIFF_MAX = LONG_MAX, SSIZE_MAX = LONG_MAX;
constexpr long LONG_MIN = 0x8000000000000000, LLONG_MIN = LONG_MIN, INT64_MIN = LONG_MIN, INTMAX_MIN = LONG_MIN,
    INTPTR_MIN = LONG_MIN, PTRDIFF_MIN = LONG_MIN;
constexpr unsigned long ULONG_MAX = -1, ULLONG_MAX = -1, UINT64_MAX = -1, UINTMAX_MAX = -1, UINTPTR_MAX = -1,
    SIZE_MAX = -1;
constexpr int FLT_RADIX = 2, FLT_EVAL_METHOD = 0, FLT_MANT_DIG = 24, DBL_MANT_DIG = 53, LDBL_MANT_DIG = 64,
    FLT_MAX_EXP = 128, DBL_MAX_EXP = 1024, LDBL_MAX_EXP = 16384, FLT_DIG = 6, DBL_DIG = 15;
constexpr float FLT_MAX = 0x1.fffffep127f, FLT_MIN = 0x1p-126f, FLT_EPSILON = 0x1p-23f, INFINITY = 1e999f,
    HUGE_VALF = 1e999f;
constexpr double DBL_MAX = 0x1.fffffffffffffp1023, DBL_MIN = 0x1p-1022, DBL_EPSILON = 0x1p-52, HUGE_VAL = 1e999;
constexpr double M_PI = 3.14159265358979323846, M_PI_2 = 1.57079632679489661923, M_E = 2.7182818284590452354,
    M_SQRT2 = 1.41421356237309504880, M_LN2 = 0.69314718055994530942;

extern FILE *stdin, *stdout, *stderr;
extern char __func__[], __FUNCTION__[], __FILE__[];
extern int __LINE__;

void assert(), free(), exit(), _exit(), _Exit(), abort(), perror(), qsort(), srand(), bzero(), rewind(), longjmp();
void va_start(), va_end(), va_copy();
void *malloc(), *calloc(), *realloc(), *reallocarray(), *alloca(), *aligned_alloc(), *bsearch();
void *memcpy(), *memmove(), *memset(), *memchr();
char *strcpy(), *strncpy(), *stpcpy(), *strcat(), *strncat(), *strdup(), *strndup(), *strtok(), *strtok_r();
char *strchr(), *strrchr(), *strstr(), *strpbrk(), *strerror(), *getenv(), *gets(), *fgets();
wchar_t *wcschr(), *wcscpy();
FILE *fopen(), *fdopen(), *freopen(), *tmpfile();
size_t strlen(), strnlen(), wcslen(), strspn(), strcspn(), strlcpy(), strlcat(), fread(), fwrite();
int strcmp(), strncmp(), strcasecmp(), strncasecmp(), strcoll(), wcscmp(), wcsncmp(), memcmp();
int printf(), fprintf(), sprintf(), snprintf(), vprintf(), vfprintf(), vsprintf(), vsnprintf();
int puts(), fputs(), putchar(), putc(), fputc(), fflush(), fclose(), fseek(), feof(), ferror();
int scanf(), fscanf(), sscanf(), getchar(), getc(), fgetc(), ungetc(), getc_unlocked(), getchar_unlocked();
int isalnum(), isalpha(), isascii(), isblank(), iscntrl(), isdigit(), isgraph(), islower(), isprint(), ispunct(),
    isspace(), isupper(), isxdigit(), tolower(), toupper();
int iswspace(), iswdigit(), iswalpha(), iswalnum();
int abs(), atoi(), rand(), setjmp(), isnan(), isinf(), isfinite(), signbit();
int __builtin_popcount(), __builtin_popcountl(), __builtin_popcountll(), __builtin_clz(), __builtin_clzl(),
    __builtin_clzll(), __builtin_ctz(), __builtin_ctzl(), __builtin_ctzll();
wint_t towlower(), towupper(), getwchar(), fgetwc();
uint16_t htons(), ntohs(), __builtin_bswap16();
uint32_t htonl(), ntohl(), __builtin_bswap32();
long labs(), llabs(), atol(), atoll(), strtol(), strtoll(), lround(), lrint(), lrintf(), ftell(), time(), clock();
ssize_t read(), pread(), recv(), write(), pwrite(), send(), getline(), getdelim();
unsigned long strtoul(), strtoull(), __builtin_bswap64();
double fabs(), sqrt(), cbrt(), pow(), exp(), exp2(), log(), log2(), log10(), hypot(), fmod(), fmax(), fmin();
double sin(), cos(), tan(), sinh(), cosh(), tanh(), asin(), acos(), atan(), atan2();
double floor(), ceil(), round(), trunc(), rint(), ldexp(), frexp(), modf(), copysign(), atof(), strtod();
float fabsf(), sqrtf(), powf(), expf(), logf(), sinf(), cosf(), floorf(), ceilf(), roundf(), fmaxf(), fminf(), strtof();
long double fabsl(), sqrtl(), powl(), strtold();
