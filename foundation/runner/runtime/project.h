/* Included at the top of each file of a project that has probes, so that its build needs nothing linked in.
 *
 * It must compile as C89 and as C++, and include nothing, as the file may have yet to choose its feature macros.
 * src/record.rs has the same layout, and defines the steps that a process may take, and the numbers of the system calls.
 */
#ifndef PLANSIGHT_RUNTIME
#define PLANSIGHT_RUNTIME
#pragma GCC system_header

extern long plansight_call(long, ...) __asm__("syscall");
extern char *plansight_getenv(const char *) __asm__("getenv");
extern int plansight_unsetenv(const char *) __asm__("unsetenv");
extern int plansight_flush(void *) __asm__("fflush");

struct plansight_record {
    long fuel;
    char steering[64];
    unsigned counters; /* how many are logged with each test */
    unsigned test;     /* the test function that is running, or 0 */
    unsigned tests_left, output, process, log_words;
    char *frame;
    unsigned lap; /* the statement of test code that is running, or 0 */
    unsigned laps_of_a_test, laps_left;
};

#define PLANSIGHT_ADDRESS 0x70000000L
#define PLANSIGHT_BYTES (240L << 20)
#define PLANSIGHT_RECORD ((struct plansight_record *)PLANSIGHT_ADDRESS)
#define PLANSIGHT_COUNTERS ((unsigned *)(PLANSIGHT_ADDRESS + 128))
#define PLANSIGHT_OUTPUT_PATH ((char *)PLANSIGHT_ADDRESS + (16L << 20) - 4096)
#define PLANSIGHT_LOG ((unsigned *)(PLANSIGHT_ADDRESS + (16L << 20)))
#define PLANSIGHT_LOG_WORDS ((PLANSIGHT_BYTES - (16L << 20)) / 4)
#define PLANSIGHT_OPEN(path, flags) plansight_call(PLANSIGHT_openat, -100L, path, (long)(flags), 0600L)

/* A program that is no test, such as a generator that the build runs, counts where nobody looks. */
static __attribute__((constructor(101))) void plansight_start(void) {
    const char *path = plansight_getenv("PLANSIGHT_RECORD");
    long file, shared_and_fixed = 0x100001, private_and_fixed = 0x104022;
    /* Of the ways to ask whether it is mapped, this is one that Valgrind takes for no fault. */
    if (plansight_call(PLANSIGHT_madvise, PLANSIGHT_ADDRESS, 1L, 0L) == 0) return;
    file = path ? PLANSIGHT_OPEN(path, 2) : -1;
    plansight_call(PLANSIGHT_mmap, PLANSIGHT_ADDRESS, PLANSIGHT_BYTES, 3L,
                   file < 0 ? private_and_fixed : shared_and_fixed, file, 0L);
    if (file < 0)
        PLANSIGHT_RECORD->fuel = PLANSIGHT_STEPS;
    else
        plansight_call(PLANSIGHT_close, file);
}

#define PLANSIGHT_COLD static __attribute__((noinline, cold, unused))

PLANSIGHT_COLD unsigned plansight_printed(void) {
    long file, length;
    plansight_flush(0);
    file = PLANSIGHT_OPEN(PLANSIGHT_OUTPUT_PATH, 0);
    length = plansight_call(PLANSIGHT_lseek, file, 0L, 2L);
    plansight_call(PLANSIGHT_close, file);
    return (unsigned)length;
}

enum { PLANSIGHT_LEFT, PLANSIGHT_RETURNED, PLANSIGHT_GOES_ON };

/* Logs the test, its state, its output's bounds, its lap, and each counter that is not 0 with its number. Within a test,
 * the first counter says whether there is any. */
PLANSIGHT_COLD void plansight_log(unsigned state) {
    struct plansight_record *record = PLANSIGHT_RECORD;
    unsigned *entry = PLANSIGHT_LOG + record->log_words, *next = entry + 6, counter;
    unsigned counters = state == PLANSIGHT_GOES_ON && !PLANSIGHT_COUNTERS[0] ? 0 : record->counters;
    for (counter = 0; counter < counters; counter++) {
        if (!PLANSIGHT_COUNTERS[counter]) continue;
        *next++ = counter;
        *next++ = PLANSIGHT_COUNTERS[counter];
        PLANSIGHT_COUNTERS[counter] = 0;
    }
    entry[0] = record->test;
    entry[1] = state;
    entry[2] = record->output;
    entry[3] = plansight_printed();
    entry[4] = record->lap;
    entry[5] = (unsigned)(next - entry - 6) / 2;
    record->log_words = (unsigned)(next - PLANSIGHT_LOG);
    if (state != PLANSIGHT_GOES_ON) record->test = record->lap = 0;
}

/* Only the outermost test function counts. One whose frame or process is gone has been left by a jump or a crash.
 * Test 1 is a run of one of the project's own programs. */
PLANSIGHT_COLD int plansight_enter(unsigned test, void *frame) {
    struct plansight_record *record = PLANSIGHT_RECORD;
    unsigned process;
    if (!record->tests_left || record->log_words + 4L * record->counters + 12 > PLANSIGHT_LOG_WORDS) return 0;
    if (record->test > 1 && test > 1 && (char *)frame < record->frame) return 0;
    process = (unsigned)plansight_call(PLANSIGHT_getpid);
    if (record->test && process == record->process && test == 1) return 0;
    if (record->test && process != record->process && plansight_call(PLANSIGHT_kill, (long)record->process, 0L) == 0)
        return 0;
    if (record->test) plansight_log(PLANSIGHT_LEFT);
    record->tests_left--;
    record->laps_left = record->laps_of_a_test;
    record->output = plansight_printed();
    record->process = process;
    record->frame = (char *)frame;
    record->test = test;
    return 1;
}

PLANSIGHT_COLD void plansight_leave(int *is_outermost) {
    if (*is_outermost && PLANSIGHT_RECORD->test) plansight_log(PLANSIGHT_RETURNED);
}

/* A statement of test code begins. Half of the log is kept for the tests themselves. */
PLANSIGHT_COLD void plansight_lap(unsigned lap) {
    struct plansight_record *record = PLANSIGHT_RECORD;
    if (record->laps_left && record->log_words < PLANSIGHT_LOG_WORDS / 2) {
        record->laps_left--;
        plansight_log(PLANSIGHT_GOES_ON);
    }
    record->lap = lap;
}
#endif

#if defined PLANSIGHT_TEST_CODE && !defined PLANSIGHT_TESTS
#define PLANSIGHT_TESTS

/* Appends a mark and then the bytes of a file. */
static void plansight_quote(long to, const char *path) {
    char bytes[4096];
    long from = PLANSIGHT_OPEN(path, 0), length;
    plansight_call(PLANSIGHT_write, to, "\0\0plansight\0", 12L);
    while ((length = plansight_call(PLANSIGHT_read, from, bytes, sizeof bytes)) > 0)
        plansight_call(PLANSIGHT_write, to, bytes, length);
    plansight_call(PLANSIGHT_close, from);
}

static int plansight_has_input(void) {
    long place = plansight_call(PLANSIGHT_lseek, 0L, 0L, 1L), end = plansight_call(PLANSIGHT_lseek, 0L, 0L, 2L);
    plansight_call(PLANSIGHT_lseek, 0L, place, 0L);
    return end > 0;
}

/* Says how this process was started, so that it can be started again alone. Its children say nothing, and nor does one
 * that is given a file to read, as whatever does that will judge it too. */
static __attribute__((constructor(102))) void plansight_introduce(void) {
    const char *path = plansight_getenv("PLANSIGHT_GUESTS");
    char bytes[4096];
    long file = path ? PLANSIGHT_OPEN(path, 02001) : -1, length;
    if (file < 0) return;
    plansight_unsetenv("PLANSIGHT_GUESTS");
    if (plansight_has_input()) {
        plansight_call(PLANSIGHT_close, file);
        return;
    }
    plansight_call(PLANSIGHT_flock, file, 2L);
    plansight_quote(file, "/dev/null");
    if ((length = plansight_call(PLANSIGHT_getcwd, bytes, sizeof bytes)) > 0)
        plansight_call(PLANSIGHT_write, file, bytes, length);
    if ((length = plansight_call(PLANSIGHT_readlinkat, -100L, "/proc/self/exe", bytes, sizeof bytes)) > 0)
        plansight_call(PLANSIGHT_write, file, bytes, length);
    plansight_quote(file, "/proc/self/cmdline");
    plansight_quote(file, "/proc/self/environ");
    plansight_call(PLANSIGHT_close, file);
}
#endif
