//! Gives each chunk a signature.
