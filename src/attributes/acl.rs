//! POSIX access control lists.
//!
//! When a file has an ACL, the group bits of its mode are not the group's rights. They are the
//! *mask*: the most that the group or any named user or group may have. So a mode that is copied
//! without its ACL can give the group rights that it never had. [`Acl::narrow`] prevents that.

/// Linux keeps an ACL in an extended attribute: this version number, and then the rules.
const VERSION: [u8; 4] = 2u32.to_le_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AclKind {
    /// Who may use this file or folder.
    Access,
    /// The ACL that a folder gives to what is made in it.
    Default,
}

impl AclKind {
    /// The extended attribute that holds it.
    pub(super) fn attribute(self) -> &'static [u8] {
        match self {
            Self::Access => b"system.posix_acl_access",
            Self::Default => b"system.posix_acl_default",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Acl(Vec<Rule>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Rule {
    tag: Tag,
    id: u32,
    /// Read, write and execute, as in a mode.
    rights: u8,
}

/// Whom a rule is for. The numbers and their order are the kernel's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Tag {
    Owner = 0x01,
    NamedUser = 0x02,
    Group = 0x04,
    NamedGroup = 0x08,
    Mask = 0x10,
    Others = 0x20,
}

impl Tag {
    const ALL: [Self; 6] =
        [Self::Owner, Self::NamedUser, Self::Group, Self::NamedGroup, Self::Mask, Self::Others];
}

impl Acl {
    /// `None` if the value isn't well formed.
    pub(super) fn from_attribute(value: &[u8]) -> Option<Self> {
        let (stored, []) = value.strip_prefix(&VERSION)?.as_chunks::<8>() else { return None };
        let mut rules = Vec::new();
        for &[tag, _, rights, _, id @ ..] in stored {
            let tag = Tag::ALL.into_iter().find(|known| *known as u8 == tag)?;
            rules.push(Rule { tag, id: u32::from_le_bytes(id), rights: rights & 0o7 });
        }
        Some(Self(rules))
    }

    pub(super) fn to_attribute(&self) -> Vec<u8> {
        let mut value = VERSION.to_vec();
        for rule in &self.0 {
            value.extend([rule.tag as u8, 0, rule.rights, 0]);
            value.extend(rule.id.to_le_bytes());
        }
        value
    }

    /// Takes from `mode` each right that would be new to someone if this ACL were dropped.
    ///
    /// The group gets its own rule's rights, and not the mask. Anyone whom a rule names would count
    /// among the group or the others, so those also lose what that rule withholds.
    pub(crate) fn narrow(&self, mode: u32) -> u32 {
        let mask = self.rights_of(Tag::Mask).unwrap_or(0o7);
        let mut group = self.rights_of(Tag::Group).unwrap_or(0) & mask;
        let mut others = self.rights_of(Tag::Others).unwrap_or(0);
        for rule in &self.0 {
            if rule.tag == Tag::NamedUser {
                group &= rule.rights;
            }
            if matches!(rule.tag, Tag::NamedUser | Tag::NamedGroup) {
                others &= rule.rights & mask;
            }
        }
        mode & (0o7700 | u32::from(group << 3 | others))
    }

    fn rights_of(&self, tag: Tag) -> Option<u8> {
        self.0.iter().find(|rule| rule.tag == tag).map(|rule| rule.rights)
    }
}
