//! Turns a function's syntax into its normal form and value graph.
