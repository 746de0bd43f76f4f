//! The store of compiled plans and their signature index.
