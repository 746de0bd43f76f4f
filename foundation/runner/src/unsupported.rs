//! Stands in on systems where programs cannot be run. No sandbox can be made, so none of the rest can be reached.

use std::convert::Infallible;
use std::io;
use std::marker::PhantomData;
use std::path::Path;
use std::process::Command;

use plansight_model::testing::{Suite, Test, TestSetup};

use crate::{Allowance, Error, Finished, Replacement, Result, Run, Setting};

pub const CALLS: &[(&str, i64)] = &[];

pub struct Janitor(Infallible);
pub struct Yard(Infallible);
pub struct Sandbox(Infallible);
pub struct Executable {
    pub warnings: Vec<crate::Warning>,
}
pub struct Worker<'a>(Infallible, PhantomData<&'a ()>);

impl Sandbox {
    pub fn new(_: &TestSetup) -> Result<Self> {
        Err(Error::Unsupported)
    }

    pub fn build(&self, _: &[&Path]) -> Result<Executable> {
        match self.0 {}
    }

    pub fn build_edited(&self, _: &[Replacement], _: usize) -> Result<Executable> {
        match self.0 {}
    }

    pub fn each<I, T>(
        &self,
        _: &Executable,
        _: &Suite,
        _: &[I],
        _: impl Fn(&mut Worker, &I) -> Result<T>,
    ) -> Result<Vec<T>> {
        match self.0 {}
    }
}

impl Janitor {
    pub fn start() -> Result<Self> {
        Err(Error::Unsupported)
    }

    pub fn remove_later(&self, _: &Path) -> io::Result<()> {
        match self.0 {}
    }

    pub fn restore_later(&self, _: &Path) -> io::Result<()> {
        match self.0 {}
    }

    pub fn keep_changes(&self) -> io::Result<()> {
        match self.0 {}
    }
}

impl Yard {
    pub fn new(_: Option<&Path>, _: bool) -> Result<Self> {
        Err(Error::Unsupported)
    }

    pub fn folder(&self) -> &Path {
        match self.0 {}
    }

    pub fn scratch(&self) -> &Path {
        match self.0 {}
    }

    pub fn has_had_room(&self) -> Result<()> {
        match self.0 {}
    }

    pub fn run(&self, _: Command, _: Allowance) -> Result<Finished> {
        match self.0 {}
    }
}

impl Worker<'_> {
    pub fn set(&mut self, _: Setting) {
        match self.0 {}
    }

    pub fn hear_errors(&mut self) {
        match self.0 {}
    }

    pub fn run(&mut self, _: &Test, _: u64) -> Result<Run<'_>> {
        match self.0 {}
    }
}
