//! Each engine has a working directory of its own, so that none changes the host's.

use std::path::PathBuf;

use crate::machine::Machine;

#[derive(Default)]
struct WorkingDirectory(Option<PathBuf>);

/// The engine's working directory, which is the process's until the program changes it.
pub fn working_directory(m: &mut Machine) -> std::io::Result<PathBuf> {
    m.state.get::<WorkingDirectory>().0.clone().map_or_else(std::env::current_dir, Ok)
}

pub fn set_working_directory(m: &mut Machine, directory: PathBuf) {
    m.state.get::<WorkingDirectory>().0 = Some(directory);
}

/// The path to give the operating system for a file name in a program.
pub fn resolve(m: &mut Machine, name: &str) -> PathBuf {
    m.state.get::<WorkingDirectory>().0.as_ref().map_or_else(|| name.into(), |base| base.join(name))
}
