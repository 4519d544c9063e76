//! A tree as bytes, which are much quicker to read than its source is to parse.
//!
//! After the schema's fingerprint, the nodes follow each other, each before its children. Kinds, choices and flags
//! are positions in the schema, and a name is spelled out only at its first use.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::schema::Leaf;
use crate::{Kind, Name, NodeId, Place, Tree};

/// Stands where a kind would, for an empty field or a hole.
const ABSENT: usize = Kind::COUNT;

static FINGERPRINT: LazyLock<[u8; 8]> = LazyLock::new(|| {
    let describe = |kind: &Kind| {
        let spec = kind.spec();
        let fields: Vec<_> = spec.fields.iter().map(|field| (field.field, field.is_list())).collect();
        format!("{:?}", (kind, fields, spec.flags, spec.choice.map(|choice| choice.values), spec.leaf))
    };
    xxh3_64(Kind::ALL.iter().map(describe).collect::<String>().as_bytes()).to_le_bytes()
});

pub fn pack(tree: &Tree) -> Vec<u8> {
    let mut writer = Writer { tree, bytes: FINGERPRINT.to_vec(), names: FxHashMap::default() };
    writer.contents(Tree::ROOT);
    writer.bytes
}

/// None for what was packed under another schema.
pub fn unpack(bytes: &[u8]) -> Option<Tree> {
    let mut reader = Reader { tree: Tree::default(), bytes: bytes.strip_prefix(&*FINGERPRINT)?, names: Vec::new() };
    reader.contents(Tree::ROOT)?;
    Some(reader.tree)
}

struct Writer<'a> {
    tree: &'a Tree,
    bytes: Vec<u8>,
    names: FxHashMap<Name, usize>,
}

impl Writer<'_> {
    fn node(&mut self, id: Option<NodeId>) {
        let tree = self.tree;
        let Some(id) = id else { return self.number(ABSENT) };
        self.number(tree.kind(id) as usize);
        match tree.kind(id).spec().leaf {
            None => {}
            Some(Leaf::Name) => {
                let next = self.names.len();
                let index = *self.names.entry(tree.name(id)).or_insert(next);
                self.number(index);
                if index == next {
                    self.text(Some(&tree.name(id)));
                }
            }
            Some(Leaf::Number) => self.bytes.extend(tree.number(id).to_le_bytes()),
            Some(_) => {
                let (first, second) = tree.texts(id);
                self.text(Some(first));
                self.text(second);
            }
        }
        self.contents(id);
    }

    fn contents(&mut self, id: NodeId) {
        let (tree, spec) = (self.tree, self.tree.kind(id).spec());
        if spec.choice.is_some() {
            self.number(tree.choice_index(id));
        }
        self.bytes.extend(spec.flags.iter().map(|&flag| u8::from(tree.flag(id, flag))));
        for field in spec.fields {
            let entries = tree.entries(id, field.field);
            if field.is_list() {
                self.number(entries.len());
            }
            entries.iter().for_each(|&entry| self.node(entry));
        }
    }

    fn text(&mut self, text: Option<&str>) {
        self.number(text.map_or(0, |text| text.len() + 1));
        self.bytes.extend(text.unwrap_or_default().as_bytes());
    }

    /// Seven bits to a byte, the lowest first.
    fn number(&mut self, mut number: usize) {
        while number > 0x7f {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

struct Reader<'a> {
    tree: Tree,
    bytes: &'a [u8],
    names: Vec<Name>,
}

impl<'a> Reader<'a> {
    fn node(&mut self, kind: Kind) -> Option<NodeId> {
        let id = match kind.spec().leaf {
            None => self.tree.add(kind),
            Some(Leaf::Name) => {
                let index = self.number()?;
                if index == self.names.len() {
                    let name = self.text()??.into();
                    self.names.push(name);
                }
                self.tree.add_name(kind, *self.names.get(index)?)
            }
            Some(Leaf::Number) => {
                let number = f64::from_le_bytes(self.bytes.split_off(..8)?.try_into().ok()?);
                self.tree.add_number(number)
            }
            Some(_) => {
                let (first, second) = (self.text()??, self.text()?);
                self.tree.add_text(kind, first, second)
            }
        };
        self.contents(id).map(|()| id)
    }

    fn contents(&mut self, id: NodeId) -> Option<()> {
        let spec = self.tree.kind(id).spec();
        if let Some(choice) = spec.choice {
            let value = choice.values.get(self.number()?)?;
            self.tree.set_choice(id, value);
        }
        for &flag in spec.flags {
            self.tree.set_flag(id, flag, *self.bytes.split_off_first()? == 1);
        }
        for field in spec.fields {
            let mut length = 1;
            if field.is_list() {
                length = self.number().filter(|&length| length <= self.bytes.len())?;
                self.tree.set_list(id, field.field, std::iter::repeat_n(None, length));
            }
            for index in 0..length {
                if let Some(&kind) = Kind::ALL.get(self.number()?) {
                    let child = self.node(kind)?;
                    self.tree.replace(Place { parent: id, field: field.field, index }, child);
                }
            }
        }
        Some(())
    }

    fn text(&mut self) -> Option<Option<&'a str>> {
        let Some(length) = self.number()?.checked_sub(1) else { return Some(None) };
        str::from_utf8(self.bytes.split_off(..length)?).ok().map(Some)
    }

    fn number(&mut self) -> Option<usize> {
        let byte = usize::from(*self.bytes.split_off_first()?);
        Some(if byte > 0x7f { byte & 0x7f | self.number()? << 7 } else { byte })
    }
}
