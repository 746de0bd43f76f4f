//! Keeps count of what one test uses, and of what it disturbs that concerns the next.

use std::collections::VecDeque;
use std::fs::File;
use std::path::Path;
use std::time::Instant;

use super::folder::Folder;
use super::process::{Answer, Call, Process};
use super::room;
use super::syscalls::Request;
use crate::Result;

const FOLDER_BYTES: u64 = 256 << 20;
const FILE_CHANGES: u32 = 4096;
const PROCESSES: u32 = 64;
const THREADS: u32 = 1024;

/// How many changes to files pass between looks at how much the folder holds.
const CHANGES_BETWEEN_LOOKS: u32 = 16;
/// So many of the last files with no name are kept until the test has ended, so that they count.
const NAMELESS: usize = 4;

pub struct Wear {
    pub start: Instant,
    nameless: VecDeque<File>,
    file_changes: u32,
    processes: u32,
    threads: u32,
    changed_open_file: bool,
    pub changed_mappings: bool,
    /// As in [`crate::Run`].
    pub refused: Option<String>,
}

impl Wear {
    pub fn new() -> Self {
        let (nameless, file_changes, processes, threads, changed_open_file, changed_mappings, refused) =
            Default::default();
        let start = Instant::now();
        Self { start, nameless, file_changes, processes, threads, changed_open_file, changed_mappings, refused }
    }

    pub fn has_stored_too_much(&self, folder: &Folder) -> bool {
        let nameless = self.nameless.iter().flat_map(File::metadata).map(|it| it.len());
        self.spoils_folder() && folder.added_bytes() + nameless.sum::<u64>() > FOLDER_BYTES
    }

    /// The answer to one of the test's calls, or `None` where it has stored too much and must be stopped.
    pub fn rule(&mut self, call: &Call, process: &Process, folder: &mut Folder) -> Result<Option<Answer>> {
        match call.request {
            Request::StartProcess | Request::StartThread => return Ok(Some(self.start(call.request))),
            Request::ChangeFiles | Request::OpenToWrite(_) | Request::OpenNameless => {
                folder.make_private()?;
                room::look(folder.path(), self.start)?;
                self.file_changes += 1;
                let is_time_to_look = self.file_changes.is_multiple_of(CHANGES_BETWEEN_LOOKS);
                if self.file_changes > FILE_CHANGES || is_time_to_look && self.has_stored_too_much(folder) {
                    return Ok(None);
                }
            }
            Request::InspectFiles => folder.make_private()?,
            Request::ChangeMappings => self.changed_mappings = true,
            Request::ChangeOpenFile => self.changed_open_file = true,
            Request::OpenSocket => self.refused = Some("open a socket".into()),
            Request::ChangeMode => self.refused = Some("change a file's permissions".into()),
            Request::Unknown(number) => self.refused = Some(format!("make system call {number}")),
            Request::Signal(_) | Request::Harmless | Request::Forbidden(_) => {}
        }
        match call.request {
            Request::OpenNameless => {
                self.nameless.truncate(NAMELESS - 1);
                self.nameless.push_front(tempfile::tempfile_in(folder.path())?);
                return Ok(Some(process.hand_over(call, &self.nameless[0])));
            }
            Request::OpenToWrite(name) if self.refused.is_none() => {
                let outside = call.text_at(name).filter(|name| is_outside(Path::new(name), folder.path()));
                self.refused = outside.map(|name| format!("write {name:?}, outside its working folder"));
            }
            _ => {}
        }
        Ok(Some(process.usual_answer(call.request)))
    }

    fn start(&mut self, request: Request) -> Answer {
        let (started, limit, kind) = match request {
            Request::StartThread => (&mut self.threads, THREADS, "threads"),
            _ => (&mut self.processes, PROCESSES, "processes"),
        };
        if *started == limit {
            self.refused = Some(format!("start more than {limit} {kind}"));
            return Answer::Fail(libc::EAGAIN);
        }
        *started += 1;
        Answer::Proceed
    }

    /// Whether the server must go: with it go the test's children, its files and the layout of its memory.
    pub fn spoils_server(&self) -> bool {
        self.processes > 0 || self.changed_mappings || self.changed_open_file
    }

    pub fn spoils_folder(&self) -> bool {
        self.file_changes > 0
    }
}

fn is_outside(name: &Path, folder: &Path) -> bool {
    name.starts_with("..") || name.is_absolute() && !name.starts_with(folder) && !name.starts_with("/dev")
}
