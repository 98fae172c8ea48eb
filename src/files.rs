//! Reading text, naming files safely, and writing them so that no reader ever sees half of one.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use tempfile::NamedTempFile;

/// File systems allow about 255 bytes in a name.
const LONGEST_STEM: usize = 160;

/// The temporary files of the writes that are under way.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(vec![]);

/// Reads UTF-8, or UTF-16 with a byte-order mark, from a file of at most `most_mib` MiB.
pub fn read_text(path: &Path, most_mib: u64) -> io::Result<String> {
    let (file, most, mut bytes) = (File::open(path)?, most_mib << 20, vec![]);
    // A pipe does not tell its length.
    if file.metadata()?.len() > most || file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!(
            "it has more than {most_mib} MiB, which is the limit"
        )));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    if text.contains('\0') {
        return Err(io::Error::other(
            "this is not text in UTF-8, or in UTF-16 with a byte-order mark",
        ));
    }
    Ok(text.into_owned())
}

/// Replaces the file at `path` with what `fill` writes, or on any failure leaves it as it was.
///
/// A link is followed, and a file keeps its permissions. A [stream](is_stream) is just written to.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let write = |out: &mut dyn Write| {
        let mut writer = BufWriter::new(out);
        fill(&mut writer).and_then(|()| writer.flush())
    };
    if is_standard_output(path) {
        return write(&mut io::stdout());
    } else if is_stream(path) {
        return write(&mut File::options().append(true).open(path)?);
    }
    let mut draft = Draft::begin(path)?;
    write(draft.file.as_file_mut())?;
    draft.file.as_file().sync_all()?;
    draft.file.persist(&draft.target).map(drop).map_err(|failure| failure.error)
}

/// Fails as [`write_atomically`] would fail to begin, and changes nothing.
pub fn try_writing(path: &Path) -> io::Result<()> {
    // Opening a pipe just to try it would end its reader's input.
    if is_stream(path) { Ok(()) } else { Draft::begin(path).map(drop) }
}

/// Removes the temporary files of all unfinished writes, and lets none begin while `end` ends the
/// process.
pub fn abandon_writes(end: impl FnOnce()) {
    let drafts = drafts();
    // A draft that is not found has just become its file.
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    end();
}

/// Whether `path` names this process's standard output.
pub fn is_standard_output(path: &Path) -> bool {
    ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

/// Whether `path` is a device, a pipe or a file that the shell has opened, which a rename would destroy.
pub fn is_stream(path: &Path) -> bool {
    is_standard_output(path)
        || ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary file that is to replace `target`.
struct Draft {
    file: NamedTempFile,
    target: PathBuf,
    /// Dropped after the file, so that no draft is ever unlisted.
    _listing: Listing,
}

/// A path's entry in [`DRAFTS`].
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        drafts().retain(|draft| *draft != self.0);
    }
}

impl Draft {
    fn begin(path: &Path) -> io::Result<Self> {
        // A rename alone would replace a file that is read-only. This also refuses a loop of links.
        let permissions = match File::options().write(true).open(path) {
            Ok(existing) => Some(existing.metadata()?.permissions()),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        if path.to_string_lossy().ends_with(path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        let mut target = path::absolute(path)?;
        while let Ok(link) = target.read_link() {
            target = target.with_file_name(link);
        }
        let (folder, mut listed) = (target.parent().unwrap_or(&target), drafts());
        let file = tempfile::Builder::new()
            .prefix(".gamecert")
            .make_in(folder, |p| File::create_new(p))?;
        listed.push(file.path().into());
        drop(listed);
        let draft = Self { _listing: Listing(file.path().into()), file, target };
        if let Some(permissions) = permissions {
            draft.file.as_file().set_permissions(permissions)?;
        }
        Ok(draft)
    }
}

/// A file name for the game `name` with its `options`, without an extension. It is safe on every system
/// and in every shell.
pub fn stem(name: &str, options: &str) -> String {
    let path = Path::new(name);
    let name = path
        .file_stem()
        .filter(|_| path.is_file())
        .map_or(name.into(), |stem| stem.to_string_lossy());
    let words = name.replace('=', "") + options;
    let stem = words
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .join("-");
    if stem.is_empty() { "game".into() } else { stem[..stem.len().min(LONGEST_STEM)].into() }
}
