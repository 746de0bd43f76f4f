//! What the standard library's functions do to a program's data.

/// The effect of a call, beyond reading its arguments and what they point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// None: the same arguments and memory give the same result.
    Pure,
    /// Writes through its first argument.
    WritesFirst,
    /// Returns fresh memory.
    Allocates,
    /// Ends the life of what its first argument points to.
    Frees,
    /// Consumes input and returns it.
    ReturnsInput,
    /// Consumes input, and stores it through the argument at this position.
    ReadsInto(usize),
    /// Consumes input, and stores it through every argument from this position on.
    Scans(usize),
    /// Produces output.
    Prints,
    /// Does not return.
    Ends,
}

/// The effect of a standard function, or `None` for a name that is not known and may do anything.
pub fn effect(function: &str) -> Option<Effect> {
    let builtin = function.strip_prefix("__builtin_");
    Some(match builtin.unwrap_or(function) {
        "expect" | "popcount" | "clz" | "ctz" if builtin.is_some() => Effect::Pure,
        "unreachable" | "trap" if builtin.is_some() => Effect::Ends,
        "abs" | "labs" | "llabs" | "fabs" | "fabsf" | "fabsl" | "sqrt" | "sqrtf" | "sqrtl" | "cbrt" | "pow"
        | "powf" | "powl" | "exp" | "expf" | "exp2" | "log" | "logf" | "log2" | "log10" | "sin" | "sinf" | "cos"
        | "cosf" | "tan" | "tanh" | "asin" | "acos" | "atan" | "atan2" | "hypot" | "floor" | "floorf" | "ceil"
        | "ceilf" | "round" | "roundf" | "lround" | "lrint" | "lrintf" | "trunc" | "fmod" | "fmax" | "fmaxf"
        | "fmin" | "fminf" | "isnan" | "isinf" | "isfinite" | "isalnum" | "isalpha" | "isascii" | "isblank"
        | "iscntrl" | "isdigit" | "isgraph" | "islower" | "isprint" | "ispunct" | "isspace" | "isupper"
        | "isxdigit" | "iswspace" | "iswdigit" | "iswalpha" | "iswalnum" | "tolower" | "toupper" | "towlower"
        | "towupper" | "strlen" | "strnlen" | "wcslen" | "strcmp" | "strncmp" | "strcasecmp" | "strncasecmp"
        | "strcoll" | "wcscmp" | "wcsncmp" | "memcmp" | "strchr" | "strrchr" | "strstr" | "strpbrk" | "strspn"
        | "strcspn" | "wcschr" | "memchr" | "atoi" | "atol" | "atoll" | "atof" | "htons" | "htonl" | "ntohs"
        | "ntohl" | "feof" | "strerror" | "getenv" | "ferror" | "assert" => Effect::Pure,
        "memcpy" | "memmove" | "memset" | "bzero" | "strcpy" | "strncpy" | "stpcpy" | "strcat" | "strncat"
        | "strlcpy" | "strlcat" | "sprintf" | "snprintf" | "vsprintf" | "vsnprintf" | "qsort" => Effect::WritesFirst,
        "malloc" | "calloc" | "realloc" | "reallocarray" | "alloca" | "aligned_alloc" | "strdup" | "strndup" => {
            Effect::Allocates
        }
        "free" => Effect::Frees,
        "getchar" | "getc" | "fgetc" | "getc_unlocked" | "getchar_unlocked" | "getwchar" | "fgetwc" | "readdir" => {
            Effect::ReturnsInput
        }
        "gets" | "fgets" | "fread" | "getline" | "getdelim" => Effect::ReadsInto(0),
        "read" | "pread" | "recv" => Effect::ReadsInto(1),
        "scanf" | "scanf_s" => Effect::Scans(1),
        "fscanf" | "sscanf" => Effect::Scans(2),
        "printf" | "fprintf" | "vprintf" | "vfprintf" | "puts" | "fputs" | "putchar" | "putc" | "fputc" | "fwrite"
        | "fflush" | "perror" | "write" | "pwrite" | "send" => Effect::Prints,
        "exit" | "_exit" | "_Exit" | "abort" | "longjmp" | "siglongjmp" => Effect::Ends,
        _ => return None,
    })
}
