//! Cuts functions into data-dependent chunks.
