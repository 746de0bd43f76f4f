//! The C expressions through which a program reports on its run.
//!
//! They work on memory at a fixed address, which plansight shares. So they need no declaration, add no variable and
//! make no call, which leaves the program's data and stack frames as they were; and what they record outlives a crash.

/// Where the runtime maps the shared memory. The fuel is its first word.
pub(crate) const ADDRESS: usize = 0x7000_0000;

/// Where the switch is in the shared memory.
pub(crate) const SWITCH: usize = 40;

/// Where the range of the points that are watched is.
pub(crate) const WATCHED: usize = 44;

/// Where the counters begin in the shared memory.
pub(crate) const COUNTERS: usize = 128;

/// How many counters a program may have.
pub const MAX_COUNTERS: usize = 3 << 20;

/// Adds one to a counter.
pub fn count(counter: usize) -> String {
    format!("++*(volatile unsigned*){:#x}", ADDRESS + COUNTERS + counter * size_of::<u32>())
}

/// All the counters, as an array.
pub fn counters() -> String {
    format!("((volatile unsigned*){:#x})", ADDRESS + COUNTERS)
}

/// A word that is set from outside before a run.
pub fn switch() -> String {
    format!("*(volatile unsigned*){:#x}", ADDRESS + SWITCH)
}

/// Takes some steps, and ends the run when there is no fuel for them.
pub fn burn(steps: u32) -> String {
    format!("(*(volatile long*){ADDRESS:#x}-={steps})<0?__builtin_trap():(void)0")
}
