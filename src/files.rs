//! Naming files safely, and writing them so that no reader ever sees half of one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use itertools::Itertools;

/// File systems allow about 255 bytes in a name.
const LONGEST_STEM: usize = 160;

/// Replaces the file at `path` with what `fill` writes, or on any failure leaves it as it was.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let write = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer).and_then(|()| writer.flush())
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A rename would destroy a device or a pipe.
        return write(&File::create(path)?);
    }
    // Replace what a link points to, not the link.
    let path =
        if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = path.parent().unwrap_or(&path);
    let draft =
        tempfile::Builder::new().prefix(".gamecert").make_in(folder, |p| File::create_new(p))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    write(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// A file name for the game `name`, without an extension, that is safe on every system and in every shell.
pub fn stem(name: &str) -> String {
    let path = Path::new(name);
    let name = path
        .file_stem()
        .filter(|_| path.is_file())
        .map_or(name.into(), |stem| stem.to_string_lossy());
    let words = name.replace('=', "");
    let stem = words
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .join("-");
    if stem.is_empty() { "game".into() } else { stem[..stem.len().min(LONGEST_STEM)].into() }
}
