//! The list of a suite's instances, which each run into its folder adds to.

use std::fmt::Display;
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::output;

/// The largest manifest that is read, in MiB: that is some 100,000 instances.
const MOST_MIB: u64 = 64;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Manifest {
    version: String,
    pub instances: Vec<Value>,
    unknown: Vec<Value>,
}

impl Manifest {
    pub const FILE: &str = "manifest.json";

    /// What an earlier run left at `path`, if one did.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let read =
            || anyhow::Ok(serde_json::from_str(&gamecert::files::read_text(path, MOST_MIB)?)?);
        let earlier = path.exists().then(read).transpose();
        let earlier = earlier.with_context(|| format!("cannot add to {}", path.display()))?;
        Ok(Self { version: env!("CARGO_PKG_VERSION").into(), ..earlier.unwrap_or_default() })
    }

    /// Lists `instances` of `game`, in place of any whose files they have replaced.
    pub fn add(&mut self, game: &str, instances: Vec<Value>) {
        self.unknown.retain(|entry| entry["game"] != game);
        for mut new in instances {
            new["game"] = game.into();
            self.instances.retain(|old| old.get("certificate") != new.get("certificate"));
            self.instances.push(new);
        }
    }

    pub fn add_unknown(&mut self, game: &str, limit: impl Display) {
        self.unknown.retain(|entry| entry["game"] != game);
        self.unknown.push(json!({ "game": game, "limit": limit.to_string() }));
    }

    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        output::save(path, &format!("{:#}\n", json!(self)))
    }
}
