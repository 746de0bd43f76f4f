//! Reads C text into syntax trees.
