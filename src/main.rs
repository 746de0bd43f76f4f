use std::process::ExitCode;

/// Boards make and drop many small facts on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    plansight::command_line()
}
