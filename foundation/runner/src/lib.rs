//! Builds and runs C programs, confined.
