//! The first keys of a session line. They are read one by one, so a long line costs little and a cut one gives what it has.

use std::borrow::Cow;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

#[derive(Default)]
pub struct Head<'a> {
    pub kind: Cow<'a, str>,
    pub custom_type: Cow<'a, str>,
    pub data: Option<&'a RawValue>,
    pub id: Option<Cow<'a, str>>,
    /// `Some(None)` at the root.
    pub parent_id: Option<Option<Cow<'a, str>>>,
}

#[derive(Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Head<'a> {
    pub fn read(line: &'a [u8]) -> Self {
        let mut head = Self::default();
        // Stopping early is an error to the parser too, so what was read is all that counts.
        let _ = serde_json::Deserializer::from_slice(line).deserialize_map(&mut head);
        head
    }

    fn is_complete(&self) -> bool {
        let has_data = self.kind != "custom" || (self.data.is_some() && !self.custom_type.is_empty());
        !self.kind.is_empty() && self.id.is_some() && self.parent_id.is_some() && has_data
    }
}

impl<'a> Visitor<'a> for &mut Head<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a session entry")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while !self.is_complete() {
            let Some(Borrowed(key)) = map.next_key()? else { break };
            match &*key {
                "type" => self.kind = map.next_value::<Borrowed>()?.0,
                "customType" => self.custom_type = map.next_value::<Borrowed>()?.0,
                "data" => self.data = Some(map.next_value()?),
                "id" => self.id = Some(map.next_value::<Borrowed>()?.0),
                "parentId" => self.parent_id = Some(map.next_value::<Option<Borrowed>>()?.map(|id| id.0)),
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}
