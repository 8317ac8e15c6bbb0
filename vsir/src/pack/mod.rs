//! Shader packs: many translations with their interfaces in one file, for shipping or as a cache.
//!
//! ```
//! use vsir::pack::{Key, Pack};
//!
//! # #[cfg(feature = "sm4")] {
//! let source = b"cs_5_0\ndcl_thread_group 8, 8, 1\nret\n";
//! let options = vsir::Options::default();
//! let translation = vsir::translate(source, &options)?;
//!
//! let mut pack = Pack::new();
//! pack.insert("clear", Some(Key::new(source, &options)), &translation);
//! let file = pack.to_bytes();
//!
//! let pack = Pack::open(&file)?;
//! assert_eq!(pack.get("clear").unwrap().translation()?, translation);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod error;
mod file;
mod key;
mod version_1;

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    fmt,
};

pub use crate::Language;
pub use body::Contents;
pub use error::Error;
pub use file::{MAGIC, VERSION};
pub use key::Key;

use shader_common::Interface;

use crate::{Translation, Translator};

/// Translations by name. An opened pack borrows its file, and decodes an entry only when asked for it.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Pack<'a> {
    entries: BTreeMap<Cow<'a, str>, Stored<'a>>,
    names_by_key: BTreeSet<(Key, Cow<'a, str>)>,
}

/// An entry as the file has it.
#[derive(Clone, PartialEq, Eq)]
struct Stored<'a> {
    key: Option<Key>,
    /// Taken when the body was made, so that damage stays visible when the body is copied to another file.
    checksum: u32,
    body: Cow<'a, [u8]>,
}

impl<'a> Pack<'a> {
    /// A pack with no entries.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads and checks the header and the index. An entry's own bytes are checked when it is decoded, or by
    /// [`verify`](Self::verify).
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        file::read(bytes).map(Self::from_entries)
    }

    fn from_entries(entries: BTreeMap<Cow<'a, str>, Stored<'a>>) -> Self {
        let names_by_key = entries
            .iter()
            .filter_map(|(name, stored)| Some((stored.key?, name.clone())));
        Self {
            names_by_key: names_by_key.collect(),
            entries,
        }
    }

    /// The file. The same entries give the same bytes, in whatever order they were inserted.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::write(&self.entries)
    }

    /// A copy that does not borrow the file.
    pub fn into_owned(self) -> Pack<'static> {
        let own = |(name, stored): (Cow<'a, str>, Stored<'a>)| {
            let Stored { key, checksum, body } = stored;
            (
                name.into_owned().into(),
                Stored {
                    key,
                    checksum,
                    body: body.into_owned().into(),
                },
            )
        };
        Pack::from_entries(self.entries.into_iter().map(own).collect())
    }

    /// Checks that every entry is whole and can be decoded.
    pub fn verify(&self) -> Result<(), Error> {
        self.entries().try_for_each(|entry| entry.contents().map(drop))
    }

    /// How many entries there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Every entry, in the order of the names' bytes.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        self.entries.iter().map(|(name, stored)| Entry { name, stored })
    }

    /// The entry with this name.
    pub fn get(&self, name: &str) -> Option<Entry<'_>> {
        self.entries
            .get_key_value(name)
            .map(|(name, stored)| Entry { name, stored })
    }

    /// The first entry with this key.
    pub fn find(&self, key: Key) -> Option<Entry<'_>> {
        let (found, name) = self.names_by_key.range((key, Cow::Borrowed(""))..).next()?;
        self.get(name).filter(|_| *found == key)
    }

    /// Stores a translation, and says whether it replaced one of the same name.
    /// With a key, [`find`](Self::find) and [`translate`](Self::translate) find it too.
    pub fn insert(&mut self, name: impl Into<String>, key: Option<Key>, translation: &Translation) -> bool {
        let body = body::encode(
            &translation.interface,
            Language::Spirv,
            &translation.spirv_bytes(),
        );
        self.insert_body(name.into(), key, body)
    }

    /// As [`insert`](Self::insert), for code in any language.
    pub fn insert_code(
        &mut self,
        name: impl Into<String>,
        key: Option<Key>,
        interface: &Interface,
        language: Language,
        code: &[u8],
    ) -> bool {
        self.insert_body(name.into(), key, body::encode(interface, language, code))
    }

    fn insert_body(&mut self, name: String, key: Option<Key>, body: Vec<u8>) -> bool {
        let replaced = self.remove(&name);
        self.names_by_key
            .extend(key.map(|key| (key, name.clone().into())));
        self.entries.insert(
            name.into(),
            Stored {
                key,
                checksum: crc32fast::hash(&body),
                body: body.into(),
            },
        );
        replaced
    }

    /// Takes an entry out, and says whether there was one.
    pub fn remove(&mut self, name: &str) -> bool {
        let Some((name, stored)) = self.entries.remove_entry(name) else {
            return false;
        };
        if let Some(key) = stored.key {
            self.names_by_key.remove(&(key, name));
        }
        true
    }

    /// Keeps only the entries that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(Entry<'_>) -> bool) {
        self.entries.retain(|name, stored| keep(Entry { name, stored }));
        self.names_by_key
            .retain(|(_, name)| self.entries.contains_key(name));
    }

    /// Uses the pack as a cache: gives the stored translation of this source with this translator's options,
    /// or makes and stores one, named by its key. A damaged entry is made anew.
    pub fn translate(&mut self, translator: &mut Translator, source: &[u8]) -> crate::Result<Translation> {
        let key = Key::new(source, translator.options());
        let name = match self.find(key).map(|entry| (entry.name, entry.translation())) {
            Some((_, Ok(translation))) => return Ok(translation),
            Some((name, Err(_))) => name.to_owned(),
            None => key.to_string(),
        };
        let translation = translator.translate(source)?;
        self.insert(name, Some(key), &translation);
        Ok(translation)
    }
}

impl fmt::Debug for Pack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries()).finish()
    }
}

/// One entry of a pack, not yet decoded.
#[derive(Clone, Copy)]
pub struct Entry<'p> {
    name: &'p str,
    stored: &'p Stored<'p>,
}

impl<'p> Entry<'p> {
    /// Its name: any text, and so not safe as a path.
    pub fn name(self) -> &'p str {
        self.name
    }

    /// What it was translated from, if that was given.
    pub fn key(self) -> Option<Key> {
        self.stored.key
    }

    /// Checks and decodes an entry that holds SPIR-V.
    pub fn translation(self) -> Result<Translation, Error> {
        let Contents {
            interface,
            language,
            code,
        } = self.contents()?;
        if language != Language::Spirv {
            return Err(Error::OtherLanguage {
                name: self.name.to_owned(),
                language,
            });
        }
        let spirv = code
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_le_bytes(word))
            .collect();
        Ok(Translation { spirv, interface })
    }

    /// Checks and decodes an entry in any language.
    pub fn contents(self) -> Result<Contents<'p>, Error> {
        let name = || self.name.to_owned();
        if crc32fast::hash(&self.stored.body) != self.stored.checksum {
            return Err(Error::DamagedEntry { name: name() });
        }
        body::decode(&self.stored.body).map_err(|fault| match fault {
            body::Fault::Malformed => Error::DamagedEntry { name: name() },
            body::Fault::Unknown(what) => Error::NewerEntry { name: name(), what },
        })
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry")
            .field("name", &self.name)
            .field("key", &self.key())
            .finish_non_exhaustive()
    }
}
