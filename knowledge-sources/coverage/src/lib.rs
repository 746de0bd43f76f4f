//! Runs a program's tests and records what each one executes.
