//! A job for each encrypted object and each vault under a prefix in a store.

use std::path::Path;

use super::task::{InputKind, Job, Skip, Task};
use crate::cli::input::{Location, SUFFIX};
use crate::cli::report::{Name, Problem};
use crate::tree::{InStore, input_of};

/// The tasks for what a path in a store names, for a command that writes nothing.
pub(super) fn tasks(top: &Path) -> Vec<Task> {
    let mut tasks = Vec::new();
    visit(top, &mut tasks);
    if tasks.iter().all(|task| matches!(task, Task::Skipped(_))) {
        let problem = Problem::failed(&Name::new(top), format_args!("has no {SUFFIX} file"));
        tasks.push(Task::Failed(Location::of(top), problem));
    }
    tasks
}

fn visit(path: &Path, tasks: &mut Vec<Task>) {
    let location = Location::of(path);
    let children = match InStore::look_at(path) {
        Ok(InStore::Folder(children)) => children,
        Ok(InStore::Object | InStore::Vault) => {
            return tasks.push(Task::File(Job::listed(location, InputKind::Stream, None)));
        }
        Err(error) => {
            let problem = Problem::of(&location.name(), error);
            return tasks.push(Task::Failed(location, problem));
        }
    };
    for name in children.files.keys() {
        if input_of(name.as_ref()).is_some() {
            visit(&path.join(name), tasks);
        } else {
            tasks.push(Task::Skipped(Skip::NotEncrypted));
        }
    }
    for name in children.folders {
        visit(&path.join(name + "/"), tasks);
    }
}
