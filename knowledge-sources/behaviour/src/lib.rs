//! Confirms plans by running them beside a chunk.
