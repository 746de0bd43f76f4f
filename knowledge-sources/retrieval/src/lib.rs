//! Finds the plans whose signatures are closest to a chunk's.
