//! The language server: what `recognize`, `check` and the last `locate` say, about the text in an editor.
//!
//! One thread reads messages, another handles them, and the pool analyses one document at a time. Questions are answered
//! meanwhile. Any other message stops the pool first, and the functions that it has finished are kept.
//!
//! | Module | Job |
//! |---|---|
//! | `client` | The connection, and what the editor can do |
//! | `server` | Which message gets which answer, and what is worked on next |
//! | `documents`, `text` | The open files, and positions in them |
//! | `mending` | Closes what half-typed code leaves open |
//! | `analysis`, `study`, `fingerprint` | Analyses again only the functions whose inputs have changed |
//! | `ranking` | Finds the last ranking's statements in the text as it now is |
//! | `watch` | Notices changes on disk |
//! | `answers` | Results in the protocol's terms |

mod analysis;
mod answers;
mod client;
mod documents;
mod fingerprint;
mod mending;
mod ranking;
mod server;
mod study;
mod text;
mod watch;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use client::Client;
use server::Server;
use study::Team;
use watch::Watch;

use crate::plans::{Catalogue, file, layer};

#[derive(Clone, Copy)]
pub enum Ending {
    /// The editor asked it to shut down first.
    ShutDown,
    Abandoned,
}

/// Which plans are wanted, beside the user's and the project's.
pub struct Plans {
    pub built_in: bool,
    pub folders: Vec<PathBuf>,
}

/// Serves the editor on standard input and output. `wanted` is asked in the workspace's folder, and again whenever the
/// `settings` file there or a plan file changes.
pub fn serve(wanted: impl Fn() -> anyhow::Result<Plans>, settings: &str) -> anyhow::Result<Ending> {
    let Some(client) = Client::greet()? else { return Ok(Ending::Abandoned) };
    let mut server = Server::new(&client);
    let mut plans = Plans { built_in: true, folders: Vec::new() };
    loop {
        match wanted() {
            Ok(wanted) => plans = wanted,
            Err(error) => client.warn(format!("{error:#}")),
        }
        let files = || {
            let standing = layer::user_folder().into_iter().chain([layer::project_folder()]);
            standing.chain(plans.folders.clone()).flat_map(|folder| file::under(&folder)).chain([settings.into()])
        };
        let mut watch = Watch::of(files());
        let catalogue = Catalogue::load(plans.built_in, &plans.folders).or_else(|error| {
            client.warn(format!("{error} (the named libraries are left out)"));
            Catalogue::load(plans.built_in, &[])
        })?;
        for problem in &catalogue.problems {
            client.warn(format!("{problem} (this plan file is left out)"));
        }
        if let Some(ending) = server.run(&Team::new(&catalogue, &AtomicBool::default()), || watch.has_changed(files()))
        {
            return Ok(ending);
        }
    }
}
