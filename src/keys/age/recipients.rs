//! The public keys that a file is encrypted to.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use age::{EncryptError, pq, tag, tagpq, x25519};
use age_core::format::Stanza;

use super::plugin::{self, Plugin, PluginRecipient};
use super::slot::{self, SlotCapacity, TOO_MANY};
use super::{SharedPrompter, ssh};
use crate::format::Slot;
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

/// A recipient that the age library encrypts to by itself.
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
    InPlugin(age::plugin::Identity),
}

impl PublicKey {
    pub(in crate::keys) fn into_text(self) -> Result<String> {
        match self {
            Self::Text(text) => Ok(text),
            Self::InPlugin(identity) => Err(plugin::failure(
                identity.plugin(),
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
    /// Whether those are post-quantum, and the room that they leave. Of a plugin's recipients
    /// neither can be known before it has run.
    is_post_quantum: bool,
    room: SlotCapacity,
    plugins: Vec<Plugin<PluginRecipient>>,
    pub prompter: SharedPrompter,
}

impl Recipients {
    pub(in crate::keys) fn is_empty(&self) -> bool {
        self.native.is_empty() && self.plugins.is_empty()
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
                let name = identity.plugin().to_owned();
                plugin::check_installed(&name)?;
                Plugin::add(&mut self.plugins, name, PluginRecipient::Identity(identity));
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
            "age1tag" => self.add_native(parse::<tag::Recipient>(entry)?),
            "age1tagpq" => self.add_native(parse::<tagpq::Recipient>(entry)?),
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
        let room = self.room.less(&stanzas)?;
        self.count(text, is_post_quantum)?;
        (self.room, self.is_post_quantum) = (room, is_post_quantum);
        self.native.push(Box::new(recipient));
        Ok(())
    }

    fn add_for_plugin(&mut self, recipient: age::plugin::Recipient) -> Result<()> {
        let text = recipient.to_string();
        if !self.texts.contains(&text) {
            plugin::check_installed(recipient.plugin())?;
            self.count(text, self.is_post_quantum)?;
            Plugin::add(
                &mut self.plugins,
                recipient.plugin().into(),
                PluginRecipient::Recipient(recipient),
            );
        }
        Ok(())
    }

    fn count(&mut self, text: String, is_post_quantum: bool) -> Result<()> {
        if self.texts.len() >= if is_post_quantum { MAX_POST_QUANTUM } else { MAX_CLASSIC } {
            return Err(TOO_MANY);
        }
        self.texts.push(text);
        Ok(())
    }

    /// The slot for these recipients, if there are any.
    pub(in crate::keys) fn lock(&self, file_key: &FileKey) -> Result<Option<Slot>> {
        if self.is_empty() {
            return Ok(None);
        }
        let (room, failure) = (Cell::new(self.room), Cell::new(None));
        let run = |plugin| PluginAdapter {
            plugin,
            prompter: &self.prompter,
            room: &room,
            failure: &failure,
        };
        let runs: Vec<_> = self.plugins.iter().map(run).collect();
        let native = self.native.iter().map(|recipient| &**recipient as &dyn age::Recipient);
        let all = native.chain(runs.iter().map(|run| run as _));
        let encryptor = age::Encryptor::with_recipients(all).map_err(|error| match error {
            EncryptError::IncompatibleRecipients { l_labels, r_labels }
                if l_labels.contains(POST_QUANTUM) != r_labels.contains(POST_QUANTUM) =>
            {
                MIXED
            }
            _ => failure.take().unwrap_or(Error::Invalid(
                "a plugin doesn't allow its recipients to be mixed with these others",
            )),
        })?;
        slot::seal(encryptor, file_key).map(Some)
    }
}

impl fmt::Debug for Recipients {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.texts.fmt(f)
    }
}

/// A plugin as the age library's recipient. That library's errors can't tell which plugin failed,
/// so the true one is left in `failure`.
struct PluginAdapter<'a> {
    plugin: &'a Plugin<PluginRecipient>,
    prompter: &'a SharedPrompter,
    room: &'a Cell<SlotCapacity>,
    failure: &'a Cell<Option<Error>>,
}

impl age::Recipient for PluginAdapter<'_> {
    fn wrap_file_key(
        &self,
        key: &age_core::format::FileKey,
    ) -> Result<(Vec<Stanza>, HashSet<String>), EncryptError> {
        let wrapped = self.plugin.wrap(key, self.prompter).and_then(|(stanzas, labels)| {
            let cause = "made more than a header has room for: 127 stanzas and 64 KiB in all";
            self.room.set(self.room.get().less(&stanzas).map_err(|_| self.plugin.failure(cause))?);
            Ok((stanzas, labels))
        });
        wrapped.map_err(|error| {
            self.failure.set(Some(error));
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
    let point = bech32::decode(entry).ok().and_then(|(_, bytes)| bytes.try_into().ok());
    point.is_some_and(|point| x25519_dalek::x25519([7; 32], point) == [0; 32])
}
