//! Tests of whole commands, and of knowledge sources working together. One binary, to spare link time.

mod support;

mod answers;
mod architecture;
mod batch;
mod behaviour;
mod check;
mod chunks;
mod ci;
mod curating;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod fuzzed;
mod habits;
mod html;
mod interpreter;
#[cfg(target_os = "linux")]
mod layers;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod locate;
#[cfg(target_os = "linux")]
mod locate_causes;
#[cfg(target_os = "linux")]
mod locate_evidence;
#[cfg(target_os = "linux")]
mod locate_project;
#[cfg(target_os = "linux")]
mod locate_recorded;
#[cfg(target_os = "linux")]
mod locate_running;
mod lsp;
#[cfg(target_os = "linux")]
mod manual;
mod plans;
mod recognize;
mod repair;
mod respelling;
#[cfg(target_os = "linux")]
mod saved_forms;
mod siblings;
mod siblings_carried;
mod spellings;
mod store;
