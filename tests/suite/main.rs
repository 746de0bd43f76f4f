//! Tests of whole commands, and of knowledge sources working together. One binary, to spare link time.

mod support;

mod files;
