//! Confirms plans by their structure.
