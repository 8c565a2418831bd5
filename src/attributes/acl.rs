//! POSIX access control lists.
//!
//! When a file has an ACL, the group bits of its mode are not the group's rights. They are the
//! *mask*: the most that the group or any named user or group may have. So a mode that is copied
//! without its ACL can give the group rights that it never had. [`Acl::narrow`] prevents that.

use super::os;

/// Linux keeps an ACL in an extended attribute: this version number, and then the rules.
const VERSION: [u8; 4] = 2u32.to_le_bytes();

/// As many rules as fit in an extended attribute.
const MAX_RULES: usize = 8191;

/// The ID in a rule that names no one, or someone whom this system doesn't know. The kernel refuses
/// an ACL with the second kind.
const NO_ID: u32 = u32::MAX;

/// The letter for each right, and its bit.
const RIGHTS: [(char, u8); 3] = [('r', 4), ('w', 2), ('x', 1)];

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

    /// Reads rules such as `user:1234:rw-`, as GNU tar, bsdtar and star write them. A user or group
    /// that is given only by name is looked up. `None` if the text isn't well formed.
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(text);
        let mut rules = Vec::new();
        for line in text.lines() {
            let before_comment = line.split('#').next()?;
            for rule in before_comment.split(',').map(str::trim).filter(|rule| !rule.is_empty()) {
                if rules.len() == MAX_RULES {
                    return None;
                }
                rules.push(Rule::parse(rule)?);
            }
        }
        // The kernel takes rules only in its own order.
        rules.sort_unstable();
        if rules.is_empty() { None } else { Some(Self(rules)) }
    }

    /// One rule on each line, with users and groups by number.
    pub(super) fn to_text(&self) -> Vec<u8> {
        self.0.iter().map(Rule::line).collect::<String>().into()
    }

    /// The nine permission bits of a file that has this ACL.
    pub(crate) fn mode(&self) -> u32 {
        let rights = |tag| u32::from(self.rights_of(tag).unwrap_or(0));
        let group = if self.rights_of(Tag::Mask).is_some() { Tag::Mask } else { Tag::Group };
        rights(Tag::Owner) << 6 | rights(group) << 3 | rights(Tag::Others)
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

impl Rule {
    fn parse(text: &str) -> Option<Self> {
        let fields: Vec<_> = text.split(':').collect();
        let (class, name, letters) = match fields[..] {
            [class, letters] => (class, "", letters),
            [class, name, letters] => (class, name, letters),
            // Some tars add the number, and it is by number that owners are restored too.
            [class, _name, letters, number] => (class, number, letters),
            _ => return None,
        };
        let id_by = |look_up: fn(&str) -> Option<u32>| {
            name.parse().ok().or_else(|| look_up(name)).unwrap_or(NO_ID)
        };
        let (tag, id) = match (class, name) {
            ("user" | "u", "") => (Tag::Owner, NO_ID),
            ("user" | "u", _) => (Tag::NamedUser, id_by(os::user_id)),
            ("group" | "g", "") => (Tag::Group, NO_ID),
            ("group" | "g", _) => (Tag::NamedGroup, id_by(os::group_id)),
            ("mask" | "m", "") => (Tag::Mask, NO_ID),
            ("other" | "o", "") => (Tag::Others, NO_ID),
            _ => return None,
        };
        let mut rights = 0;
        for letter in letters.chars().filter(|&letter| letter != '-') {
            let (_, bit) = RIGHTS.into_iter().find(|&(known, _)| known == letter)?;
            rights |= bit;
        }
        Some(Self { tag, id, rights })
    }

    fn line(&self) -> String {
        let mut line = match self.tag {
            Tag::Owner => "user::".into(),
            Tag::NamedUser => format!("user:{}:", self.id),
            Tag::Group => "group::".into(),
            Tag::NamedGroup => format!("group:{}:", self.id),
            Tag::Mask => "mask::".into(),
            Tag::Others => "other::".into(),
        };
        for (letter, bit) in RIGHTS {
            line.push(if self.rights & bit == 0 { '-' } else { letter });
        }
        line + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_one_gains_a_right_when_an_acl_is_dropped() {
        for (text, mode, narrowed) in [
            ("u::rw-,u:7:rw-,g::---,m::rw-,o::---", 0o660, 0o600),
            ("u::rwx,g:7:rwx,g::r-x,m::rwx,o::r-x", 0o2775, 0o2755),
            ("u::rw-,u:7:rw-,g::rw-,m::r--,o::---", 0o640, 0o640),
            ("u::rw-,u:7:---,g::r--,m::r--,o::r--", 0o644, 0o600),
            ("u::rw-,g:7:---,g::r--,m::r--,o::r--", 0o644, 0o640),
        ] {
            let acl = Acl::parse(text.as_bytes()).unwrap();
            assert_eq!(acl.mode(), mode & 0o777, "{text}");
            assert_eq!(acl.narrow(mode), narrowed, "{text}");
        }
    }

    #[test]
    fn each_spelling_of_an_acl_gives_the_same_rules() {
        let ours = b"user::rw-\nuser:7:r-x\ngroup::r--\nmask::r--\nother::---\n";
        let acl = Acl::parse(ours).unwrap();
        assert_eq!(acl.to_text(), ours);
        assert_eq!(Acl::from_attribute(&acl.to_attribute()).unwrap(), acl);
        for theirs in [
            "user::rw-,group::r--,other::---,user:nobody-here:r-x:7,mask::r--",
            "u::wr\r\nu:7:rx\t#effective:r--\n\ng::r,m:r,o:-",
        ] {
            assert_eq!(Acl::parse(theirs.as_bytes()).unwrap(), acl, "{theirs}");
        }
        for bad in ["", "user", "user::rwz", "mask:7:r", "everyone@:r:allow"] {
            assert_eq!(Acl::parse(bad.as_bytes()), None, "{bad}");
        }
    }
}
