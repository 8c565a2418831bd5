//! The public keys that a file is encrypted to.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

use age::{EncryptError, pq, x25519};
use age_core::format::{FileKey as AgeKey, Stanza};

use super::plugin::{Plugin, PluginKey};
use super::slot::{self, SlotCapacity, TOO_MANY};
use super::{Prompter, SharedPrompter, ssh, tagged};
use crate::keys::comparison::{RecipientMark, recipient_marks};
use crate::keys::key_kind::KeyKind;
use crate::keys::{FileKey, malformed};
use crate::{Error, Result};

const MAX_CLASSIC: usize = 127;
const MAX_POST_QUANTUM: usize = 40;
/// The label of a recipient that must not be mixed with classic ones.
const POST_QUANTUM: &str = "postquantum";

const MISTYPED: Error = malformed("the recipient is mistyped: its checksum or length is wrong");
const MIXED: Error = Error::Invalid(
    "post-quantum and classic recipients can't be mixed: the classic ones would undo the protection",
);

/// A recipient that needs no plugin.
trait NativeRecipient:
    age::Recipient + fmt::Display + Send + Sync + UnwindSafe + RefUnwindSafe
{
}
impl<R: age::Recipient + fmt::Display + Send + Sync + UnwindSafe + RefUnwindSafe> NativeRecipient
    for R
{
}

/// The public key of an identity.
pub(in crate::keys) enum PublicKey {
    Text(String),
    /// A plugin can encrypt to its own identity, but the protocol can't ask it for the public key.
    InPlugin(PluginKey),
}

impl PublicKey {
    pub(in crate::keys) fn into_text(self) -> Result<String> {
        match self {
            Self::Text(text) => Ok(text),
            Self::InPlugin(identity) => Err(identity.error(
                "alone knows the public key of its identity; the file may have it in a comment",
            )),
        }
    }
}

/// The public keys of one file, all post-quantum or all classic.
#[derive(Default)]
pub(in crate::keys) struct Recipients {
    /// Each of them in its canonical spelling, so that a repeat takes no room.
    texts: Vec<String>,
    native: Vec<Box<dyn NativeRecipient>>,
    /// Whether `native` is post-quantum. Only running a plugin tells that of its recipients.
    is_post_quantum: bool,
    /// The room that `native` leaves for the stanzas of plugins.
    room: SlotCapacity,
    plugins: Vec<Plugin>,
    marks: OnceLock<Vec<RecipientMark>>,
    pub prompter: SharedPrompter,
}

impl Recipients {
    pub(in crate::keys) fn is_empty(&self) -> bool {
        self.native.is_empty() && self.plugins.is_empty()
    }

    pub(in crate::keys) fn texts(&self) -> &[String] {
        &self.texts
    }

    pub(in crate::keys) fn add(&mut self, entry: &str) -> Result<()> {
        match KeyKind::of(entry) {
            KeyKind::Recipient => self.add_bech32(&entry.to_ascii_lowercase()),
            KeyKind::SshPublic | KeyKind::Unknown if ssh::is_public_key(entry) => {
                self.add_native(ssh::public_key(entry)?)
            }
            other => Err(other.refusal()),
        }
    }

    pub(in crate::keys) fn add_public_key(&mut self, key: PublicKey) -> Result<()> {
        match key {
            PublicKey::Text(text) => self.add(&text),
            PublicKey::InPlugin(identity) => {
                identity.find_program()?;
                Plugin::add(&mut self.plugins, identity);
                self.marks.take();
                Ok(())
            }
        }
    }

    fn add_bech32(&mut self, entry: &str) -> Result<()> {
        // In Bech32 the last `1` ends the prefix. A plugin's recipients have its name in theirs.
        match entry.rsplit_once('1').map_or("", |(prefix, _)| prefix) {
            "age" if is_low_order(entry) => {
                Err(malformed("the recipient is mistyped: no identity has that public key"))
            }
            "age" => self.add_native(parse::<x25519::Recipient>(entry)?),
            "age1pq" => self.add_native(parse::<pq::Recipient>(entry)?),
            "age1tag" => self.add_native(tagged::classic(entry).ok_or(MISTYPED)?),
            "age1tagpq" => self.add_native(tagged::post_quantum(entry).ok_or(MISTYPED)?),
            _ => self.add_for_plugin(parse(entry)?),
        }
    }

    fn add_native(&mut self, recipient: impl NativeRecipient + 'static) -> Result<()> {
        let text = recipient.to_string();
        if self.texts.contains(&text) {
            return Ok(());
        }
        let (stanzas, labels) = slot::sample(&recipient)?;
        let is_post_quantum = labels.contains(POST_QUANTUM);
        if !self.native.is_empty() && is_post_quantum != self.is_post_quantum {
            return Err(MIXED);
        }
        let room = self.room.after(&stanzas)?;
        self.add_text(text, is_post_quantum)?;
        self.room = room;
        self.is_post_quantum = is_post_quantum;
        self.native.push(Box::new(recipient));
        Ok(())
    }

    fn add_for_plugin(&mut self, recipient: age::plugin::Recipient) -> Result<()> {
        let text = recipient.to_string();
        if self.texts.contains(&text) {
            return Ok(());
        }
        let key = PluginKey::recipient(&recipient);
        key.find_program()?;
        self.add_text(text, self.is_post_quantum)?;
        Plugin::add(&mut self.plugins, key);
        Ok(())
    }

    fn add_text(&mut self, text: String, is_post_quantum: bool) -> Result<()> {
        let limit = if is_post_quantum { MAX_POST_QUANTUM } else { MAX_CLASSIC };
        if self.texts.len() >= limit {
            return Err(TOO_MANY);
        }
        self.texts.push(text);
        self.marks.take();
        Ok(())
    }

    /// What a header would show of these recipients. Only running a plugin tells what its stanzas
    /// are, so the first call encrypts a dummy key.
    pub(in crate::keys) fn marks(&self) -> Result<&[RecipientMark]> {
        if self.is_empty() {
            return Ok(&[]);
        }
        if let Some(marks) = self.marks.get() {
            return Ok(marks);
        }
        let sample = self.lock(&FileKey::generate()?)?;
        Ok(self.marks.get_or_init(|| recipient_marks(&sample)))
    }

    /// The age file that holds `file_key` for these recipients. There must be at least one.
    pub(in crate::keys) fn lock(&self, file_key: &FileKey) -> Result<Vec<u8>> {
        let room = Cell::new(self.room);
        let error = Cell::new(None);
        let prompter = &*self.prompter.0;
        let adapt = |plugin| PluginRecipient { plugin, prompter, room: &room, error: &error };
        let plugins: Vec<_> = self.plugins.iter().map(adapt).collect();

        let native = self.native.iter().map(|recipient| &**recipient as &dyn age::Recipient);
        let all = native.chain(plugins.iter().map(|plugin| plugin as &dyn age::Recipient));
        match age::Encryptor::with_recipients(all) {
            Ok(encryptor) => slot::seal(encryptor, file_key),
            Err(EncryptError::IncompatibleRecipients { l_labels, r_labels })
                if l_labels.contains(POST_QUANTUM) != r_labels.contains(POST_QUANTUM) =>
            {
                Err(MIXED)
            }
            Err(_) => Err(error.take().unwrap_or(Error::Invalid(
                "a plugin doesn't allow its recipients to be mixed with these others",
            ))),
        }
    }
}

impl fmt::Debug for Recipients {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.texts.fmt(f)
    }
}

/// A plugin as the age library's recipient. That library's errors can't hold ours, so the true one
/// is left in `error`.
struct PluginRecipient<'a> {
    plugin: &'a Plugin,
    prompter: &'a dyn Prompter,
    room: &'a Cell<SlotCapacity>,
    error: &'a Cell<Option<Error>>,
}

impl PluginRecipient<'_> {
    fn wrap(&self, key: &AgeKey) -> Result<(Vec<Stanza>, HashSet<String>)> {
        let (stanzas, labels) = self.plugin.wrap(key, self.prompter)?;
        let Ok(room) = self.room.get().after(&stanzas) else {
            let cause = "made more than a header has room for: 127 stanzas and 64 KiB in all";
            return Err(self.plugin.error(cause));
        };
        self.room.set(room);
        Ok((stanzas, labels))
    }
}

impl age::Recipient for PluginRecipient<'_> {
    fn wrap_file_key(&self, key: &AgeKey) -> Result<(Vec<Stanza>, HashSet<String>), EncryptError> {
        self.wrap(key).map_err(|error| {
            self.error.set(Some(error));
            EncryptError::Plugin(Vec::new())
        })
    }
}

fn parse<R: std::str::FromStr>(entry: &str) -> Result<R> {
    entry.parse().map_err(|_| MISTYPED)
}

/// Whether every secret shared with this X25519 recipient would be zero. The age library accepts
/// such a key, and then panics when it encrypts to it.
fn is_low_order(entry: &str) -> bool {
    let Ok((_, bytes)) = bech32::decode(entry) else { return false };
    let Ok(point) = bytes.try_into() else { return false };
    x25519_dalek::x25519([7; 32], point) == [0; 32]
}
