//! File names as text. Nothing here looks at the file system.

use std::path::{Path, is_separator};

use super::{unify_atom, unify_path};
use crate::io::text_arg;
use crate::machine::{Machine, builtins};
use crate::term::{Cell, Result};

builtins! {
    /// Name is the last part of Path.
    pure "file_base_name"(Path, Name) => file_base_name;
    /// Directory is Path without its last part, or `'.'` if it has only one.
    pure "file_directory_name"(Path, Directory) => file_directory_name;
    /// Name is Base with this Extension, which is not added twice. Splits a Name that is bound.
    pure "file_name_extension"(Base, Extension, Name) => file_name_extension;
    /// Path is File within Directory, or File itself if that is absolute. Splits a bound Path.
    pure "directory_file_path"(Directory, File, Path) => directory_file_path;
    /// Path does not depend on the working directory.
    pure "is_absolute_file_name"(Path) => is_absolute_file_name;
}

/// The directory and the last part of a path.
fn split(path: &str) -> (&str, &str) {
    let root = path.get(..1).filter(|first| first.starts_with(is_separator));
    match path.trim_end_matches(is_separator) {
        "" => root.map_or((".", ""), |root| (root, root)),
        path => match path.rsplit_once(is_separator) {
            Some((directory, name)) => match directory.trim_end_matches(is_separator) {
                "" => (root.unwrap_or("."), name),
                directory => (directory, name),
            },
            None => (".", path),
        },
    }
}

/// Compares as text with a result that is bound, so that a string matches too.
fn unify_text(m: &mut Machine, result: Cell, text: &str) -> Result<bool> {
    if m.heap.deref(result).is_var() {
        return unify_atom(m, result, text);
    }
    Ok(text_arg(m, result)? == text)
}

fn file_base_name(m: &mut Machine, [path, name]: [Cell; 2]) -> Result<bool> {
    unify_text(m, name, split(&text_arg(m, path)?).1)
}

fn file_directory_name(m: &mut Machine, [path, directory]: [Cell; 2]) -> Result<bool> {
    unify_text(m, directory, split(&text_arg(m, path)?).0)
}

/// An extension with its dot, unless it is empty.
fn dotted(m: &Machine, extension: Cell) -> Result<String> {
    let extension = text_arg(m, extension)?;
    let is_ready = extension.is_empty() || extension.starts_with('.');
    Ok(if is_ready { extension } else { format!(".{extension}") })
}

fn file_name_extension(m: &mut Machine, [base, extension, name]: [Cell; 3]) -> Result<bool> {
    if name.is_var() || !base.is_var() && !extension.is_var() {
        let (base, suffix) = (text_arg(m, base)?, dotted(m, extension)?);
        let joined = if base.ends_with(&suffix) { base } else { base + &suffix };
        return unify_text(m, name, &joined);
    }
    let name = text_arg(m, name)?;
    if !extension.is_var() {
        let stem = name.strip_suffix(&dotted(m, extension)?);
        return stem.map_or(Ok(false), |stem| unify_text(m, base, stem));
    }
    let parts = name.rsplit_once('.').filter(|(_, suffix)| !suffix.contains(is_separator));
    let (stem, suffix) = parts.unwrap_or((&name, ""));
    Ok(unify_text(m, base, stem)? && unify_text(m, extension, suffix)?)
}

fn directory_file_path(m: &mut Machine, [directory, file, path]: [Cell; 3]) -> Result<bool> {
    if path.is_var() || !directory.is_var() && !file.is_var() {
        let (directory, file) = (text_arg(m, directory)?, text_arg(m, file)?);
        return unify_path(m, path, &Path::new(&directory).join(file));
    }
    let path = text_arg(m, path)?;
    if !directory.is_var() {
        let inside = Path::new(&path).strip_prefix(text_arg(m, directory)?);
        return inside.map_or(Ok(false), |inside| unify_path(m, file, inside));
    }
    let (parent, name) = split(&path);
    Ok(unify_text(m, directory, parent)? && unify_text(m, file, name)?)
}

fn is_absolute_file_name(m: &mut Machine, [path]: [Cell; 1]) -> Result<bool> {
    Ok(text_arg(m, path).is_ok_and(|path| Path::new(&path).is_absolute()))
}
