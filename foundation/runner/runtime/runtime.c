/* Linked into the program under test, which it turns into a server that starts itself once for each test.
 *
 * It takes over just before the C library's start-up, and must leave no trace, so that a program that reads
 * uninitialised memory reads what it would on its own. So it has no variables, calls no library function (the program
 * may define its own `read`), and uses less stack than the start-up code overwrites before `main`.
 */
#include <linux/mman.h>
#include <linux/prctl.h>
#include <linux/sched.h>
#include <sys/syscall.h>

#include "watch.c"

/* The head of the memory that is shared with plansight. src/linux/shared.rs has the same layout. */
struct shared {
    long fuel;
    int status; /* of the last test, as wait4 gives it */
    int argc;
    char **argv;      /* followed by room for the environment */
    long clone_flags; /* 0: run one test, in this process */
    long stack_floor; /* the stack below this address is cleared before each test */
    /* What follows is for the program's probes to read. */
};

#define SHARED ((volatile struct shared *)0x70000000)
#define SHARED_BYTES (16L << 20)
#define SHARED_FILE 3
#define KEPT_STACK_BYTES (24L << 10)
#define CLEARED_STACK_BYTES (64L << 20)
#define CANNOT_SERVE 111

/* `call` makes a system call. `serve` is this loop:
 *
 *     while ((child = clone(flags)) > 0) wait4(child, &SHARED->status);
 *     return child;
 *
 * so it returns 0 once for each test, in a new process. plansight holds each clone until it has read the last test's
 * results and laid out the next test. A test may run in this process's own memory, which plansight then puts back as it
 * was. Until it has, the stack holds nothing of use, and only assembly can promise to keep to registers. */
#if defined __x86_64__
#define LARGEST_PAGE 4096L

static inline long call(long number, long a, long b, long c, long d, long e) {
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static inline long serve(long flags, long tid_address) {
    long child;
    __asm__ volatile("1: mov %[flags], %%rdi; xor %%esi, %%esi; mov %[tid], %%r10; mov %[clone], %%eax; syscall\n"
                     "   test %%rax, %%rax; jle 2f\n"
                     "   mov %%rax, %%rdi; mov %[status], %%rsi; xor %%edx, %%edx; xor %%r10d, %%r10d\n"
                     "   mov %[wait], %%eax; syscall; jmp 1b\n"
                     "2:"
                     : "=&a"(child)
                     : [flags] "r"(flags), [tid] "r"(tid_address), [status] "r"(&SHARED->status),
                       [clone] "i"(SYS_clone), [wait] "i"(SYS_wait4)
                     : "rdi", "rsi", "rdx", "r10", "rcx", "r11", "memory", "cc");
    return child;
}
#elif defined __aarch64__
#define LARGEST_PAGE 65536L

static inline long call(long number, long a, long b, long c, long d, long e) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = 0;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
}

static inline long serve(long flags, long tid_address) {
    register long child __asm__("x0");
    __asm__ volatile("1: mov x0, %[flags]; mov x1, 0; mov x4, %[tid]; mov x8, %[clone]; svc 0\n"
                     "   cmp x0, 0; b.le 2f\n"
                     "   mov x1, %[status]; mov x2, 0; mov x3, 0; mov x8, %[wait]; svc 0; b 1b\n"
                     "2:"
                     : "=&r"(child)
                     : [flags] "r"(flags), [tid] "r"(tid_address), [status] "r"(&SHARED->status),
                       [clone] "i"(SYS_clone), [wait] "i"(SYS_wait4)
                     : "x1", "x2", "x3", "x4", "x8", "memory", "cc");
    return child;
}
#endif

/* Start-up code may look for the environment and the auxiliary vector just past the arguments. */
static void copy_environment(char **from, char *volatile *to) {
    while ((*to++ = *from++)) continue;
    do {
        *to++ = *from++;
        *to++ = *from++;
    } while (from[-2]);
}

static __attribute__((noinline)) void prepare(char **environment) {
    if (call(SYS_mmap, (long)SHARED, SHARED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE,
             SHARED_FILE) != (long)SHARED) {
        /* A test has started the program again. It runs as it is, and its probes count where nobody looks. */
        call(SYS_mmap, (long)SHARED, SHARED_BYTES, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1);
        SHARED->fuel = __LONG_MAX__;
        return;
    }
    call(SYS_close, SHARED_FILE, 0, 0, 0, 0);
    long heap_end = call(SYS_brk, 0, 0, 0, 0, 0);
    long stack_floor = ((long)environment - KEPT_STACK_BYTES) & -LARGEST_PAGE;
    SHARED->stack_floor = stack_floor;
    long flags = SHARED->clone_flags, tid_address = 0;
    if (flags) {
        /* The C library keeps its thread's id there, and clone brings it up to date as fork would. */
        call(SYS_prctl, PR_GET_TID_ADDRESS, (long)&tid_address, 0, 0, 0);
        if (serve(flags, tid_address) < 0) call(SYS_exit_group, CANNOT_SERVE, 0, 0, 0, 0);
        if (flags & CLONE_VM) {
            call(SYS_brk, heap_end, 0, 0, 0, 0);
            call(SYS_madvise, stack_floor - CLEARED_STACK_BYTES, CLEARED_STACK_BYTES, MADV_DONTNEED, 0, 0);
        }
    }
    copy_environment(environment, SHARED->argv + SHARED->argc + 1);
}

int __real___libc_start_main(void *main, int argc, char **argv, void *a, void *b, void *c, void *d);

int __wrap___libc_start_main(void *main, int argc, char **argv, void *a, void *b, void *c, void *d) {
    prepare(argv + argc + 1);
    if (SHARED->argv) {
        argc = SHARED->argc;
        argv = SHARED->argv;
    }
    /* A tail call, which leaves `main` at its usual depth. */
    return __real___libc_start_main(main, argc, argv, a, b, c, d);
}
