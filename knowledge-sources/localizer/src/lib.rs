//! Ranks statements and chunks by how likely they are to hold a fault.
