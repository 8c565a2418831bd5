//! The run's keys, as the library's opener asks for them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Warnings;
use crate::cli::keys::Opener;
use crate::cli::report::{Name, Problem};
use crate::records::Decryptor;
use crate::sync::lock;
use crate::tree::Keys;
use crate::{Header, OnDamage, Result};

pub(super) struct TreeKeys {
    pub opener: Opener,
    warnings: Arc<Warnings>,
    /// What was unlocked beforehand, by header, since it may have taken a PIN or a touch that can't
    /// be asked for again.
    unlocked: Mutex<HashMap<Vec<u8>, Decryptor>>,
    /// Whether what is unlocked now is added to that.
    pub is_preparing: AtomicBool,
}

impl TreeKeys {
    pub(super) fn new(opener: Opener, warnings: Arc<Warnings>) -> Self {
        Self { opener, warnings, unlocked: Mutex::default(), is_preparing: AtomicBool::new(false) }
    }
}

impl Keys for TreeKeys {
    fn unlock(&self, header: &Header, on_damage: OnDamage, name: &Path) -> Result<Decryptor> {
        let name = Name::new(name);
        if !header.is_intact() {
            self.warnings.warn(&name, "its header is damaged");
        }
        if let Some(decryptor) = lock(&self.unlocked).get(header.as_bytes()) {
            return Ok(decryptor.clone());
        }
        let decryptor =
            self.opener.open_with(on_damage, header, &name).map_err(Problem::into_error)?;
        if self.is_preparing.load(Relaxed) {
            lock(&self.unlocked).insert(header.as_bytes().into(), decryptor.clone());
        }
        Ok(decryptor)
    }

    fn unlock_any(&self, headers: &[&Header], name: &Path) -> Result<(usize, Decryptor)> {
        self.opener.open_any(headers, &Name::new(name)).map_err(Problem::into_error)
    }
}
