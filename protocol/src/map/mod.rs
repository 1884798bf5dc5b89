//! Maps: boards with walls inside them. Those that are built in are here, rather than with the
//! rules, so that any client can show one before it is played.

mod drawing;

use std::{
    fmt,
    sync::{Arc, LazyLock},
};

use serde::{Deserialize, Serialize};

use crate::{
    geometry::Cell,
    invalid::Invalid,
    text::{Name, parse_choice},
};
pub use drawing::Layout;

const NONE: &str = "none";
const DRAWINGS: [(&str, &str); 6] = [
    ("pillars", include_str!("../../maps/pillars.txt")),
    ("cross", include_str!("../../maps/cross.txt")),
    ("fort", include_str!("../../maps/fort.txt")),
    ("rooms", include_str!("../../maps/rooms.txt")),
    ("lanes", include_str!("../../maps/lanes.txt")),
    ("whirl", include_str!("../../maps/whirl.txt")),
];

static BUILT_IN: LazyLock<[Map; DRAWINGS.len()]> = LazyLock::new(|| {
    DRAWINGS.map(|(name, text)| Map {
        name: Name::sanitized(name),
        layout: Some(
            drawing::parse(text)
                .expect("the built-in maps are sound")
                .into(),
        ),
    })
});

/// It travels as its name, which is all that two of them are compared by.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Name", into = "Name")]
pub struct Map {
    name: Name,
    layout: Option<Arc<Layout>>,
}

impl Map {
    pub fn built_in() -> &'static [Self] {
        &*BUILT_IN
    }

    /// How to ask for an empty board in place of a map.
    pub fn none() -> Self {
        Name::sanitized(NONE).into()
    }

    /// [`Self::none`], and then those that are built in.
    pub fn choices() -> Vec<Self> {
        [&[Self::none()], Self::built_in()].concat()
    }

    /// One of [`Self::choices`], or else only a name, which a server may or may not know.
    pub fn named(text: &str) -> Self {
        let known = parse_choice(text, &Self::choices());
        known.unwrap_or_else(|_| Name::sanitized(&text.to_lowercase()).into())
    }

    /// One of someone's own. Its name ends with a checksum of its layout, so that a map that has
    /// been changed, or is called the same as another, has its own scores.
    pub fn from_drawing(title: &str, text: &str) -> Result<Self, Invalid> {
        let layout = drawing::parse(text)?;
        let mut checksum = crc32fast::Hasher::new();
        let far_corner = Cell::new(layout.size.cols(), layout.size.rows());
        for cell in layout.walls.iter().chain([&far_corner]) {
            checksum.update(&[cell.x as u8, cell.y as u8]);
        }
        let suffix = format!("#{:04x}", checksum.finalize() as u16);
        Ok(Self {
            name: Name::sanitized(&title.to_lowercase()).with_suffix(&suffix),
            layout: Some(layout.into()),
        })
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    /// None for one that is known only by its name.
    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_deref()
    }

    /// This map, unless it is [`Self::none`].
    pub fn unless_none(self) -> Option<Self> {
        (self.name.as_str() != NONE).then_some(self)
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Map {}

impl From<Name> for Map {
    fn from(name: Name) -> Self {
        let known = BUILT_IN.iter().find(|map| map.name == name);
        known.cloned().unwrap_or(Self { name, layout: None })
    }
}

impl From<Map> for Name {
    fn from(map: Map) -> Self {
        map.name
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
