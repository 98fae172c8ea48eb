//! A table's folder of certificates. No file in it is trusted, and none is ever changed or removed.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Seek};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Answer, Row};
use crate::certificate::{self, Certificate, Certified, CheckError, Reader, Strategy};
use crate::game::{Claim, Game, Question};
use crate::input;
use crate::limits::{Budget, Limit};

const EXTENSION: &str = "cert";

/// A folder with a file `STEM.cert` for each row, or `STEM.2.cert` and so on if that name was taken.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    /// The certificates that were there at the start, by their stems.
    files: HashMap<String, Vec<PathBuf>>,
}

/// Why a file does not answer a row.
#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error("it is not a valid certificate: {0}")]
    Invalid(#[from] CheckError),
    #[error("it cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("it is about another game: {0}")]
    OtherGame(String),
    #[error("it answers another question")]
    OtherQuestion,
    #[error(transparent)]
    Unchecked(#[from] Limit),
}

impl Folder {
    /// Opens the folder at `path`, and makes it if need be. Fails now if it cannot be made or listed.
    pub fn open(path: impl Into<PathBuf>) -> io::Result<Self> {
        let path = path.into();
        fs::create_dir_all(&path)?;
        let entries: Vec<_> = path.read_dir()?.map_ok(|entry| entry.path()).try_collect()?;
        let files = entries
            .into_iter()
            .filter(|file| {
                file.extension().is_some_and(|ending| ending == EXTENSION) && file.is_file()
            })
            .filter_map(|file| Some((file.file_prefix()?.to_str()?.to_owned(), file)))
            .sorted()
            .into_group_map();
        Ok(Self { path, files })
    }

    /// The answer that a file proves for `row`. If none does, a warning says why of each that might.
    pub(super) fn find(
        &self,
        row: &Row,
        game: &Game,
        budget: &Budget,
    ) -> Result<Option<Answer>, Limit> {
        let mut unfit = vec![];
        for path in self.files.get(&row.stem).into_iter().flatten() {
            match check(path, game, row.question, budget) {
                Ok(certified) => {
                    let strategies = Strategy::in_file(path, &certified);
                    let certificate =
                        Certificate::new(certified.game(), certified.claim(), &strategies);
                    let file = Ok(Some(path.clone()));
                    return Ok(Some(Answer { certified, certificate, engine: None, file }));
                }
                Err(Unfit::Unchecked(limit)) => {
                    log::warn!("a limit ended the checking of {}", path.display());
                    return Err(limit);
                }
                Err(why) => unfit.push((path, why)),
            }
        }
        for (path, why) in unfit {
            log::warn!("{} is left as it is, and not used for {}: {why}", path.display(), row.name);
        }
        Ok(None)
    }

    /// Writes the certificate of `row` under the first of its names that is free.
    pub(super) fn keep(&self, row: &Row, certificate: &Certificate) -> io::Result<PathBuf> {
        let numbered = (2..).map(|number| format!("{}.{number}", row.stem));
        let path = [row.stem.clone()]
            .into_iter()
            .chain(numbered)
            .map(|name| self.path.join(name).with_added_extension(EXTENSION))
            .find(|path| path.symlink_metadata().is_err())
            .expect("a folder does not hold every name");
        certificate.save(&path).map(|()| path)
    }
}

fn check(
    path: &Path,
    game: &Game,
    question: Question,
    budget: &Budget,
) -> Result<Certified, Unfit> {
    let compare = |found: &Game, claim: Claim| match input::difference(found, game) {
        Some(difference) => Err(Unfit::OtherGame(difference)),
        None => (claim.question() == question).then_some(()).ok_or(Unfit::OtherQuestion),
    };
    let mut file = BufReader::new(File::open(path)?);
    // Checking a large proof of something else would use up the row's time.
    let (header, _) = Reader::open(&mut file)?;
    if let Ok(found) = Game::new(header.rules) {
        compare(&found, header.claim)?;
    }
    file.rewind()?;
    let certified = certificate::within(budget, |options| certificate::check(file, options))??;
    compare(certified.game(), certified.claim())?;
    Ok(certified)
}
