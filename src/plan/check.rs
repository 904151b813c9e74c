//! The commands that prove a task done.

use serde::{Deserialize, Serialize};

use crate::text::Text;

/// A task's own commands, each of which must pass. Only a file gives a task more than one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "StoredCheck", into = "StoredCheck")]
pub struct Check(Vec<Text>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredCheck {
    One(Text),
    Several(Vec<Text>),
}

impl Check {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn commands(&self) -> &[Text] {
        &self.0
    }

    /// The commands, each starting a line.
    pub fn text(&self) -> Text {
        match &self.0[..] {
            [command] => command.clone(),
            commands => Text::new(&commands.iter().map(|command| &**command).collect::<Vec<_>>().join("\n")),
        }
    }
}

/// Empty commands are left out.
impl FromIterator<Text> for Check {
    fn from_iter<I: IntoIterator<Item = Text>>(commands: I) -> Self {
        Self(commands.into_iter().filter(|command| !command.is_empty()).collect())
    }
}

impl From<Text> for Check {
    fn from(command: Text) -> Self {
        Self::from_iter([command])
    }
}

impl From<StoredCheck> for Check {
    fn from(stored: StoredCheck) -> Self {
        match stored {
            StoredCheck::One(command) => command.into(),
            StoredCheck::Several(commands) => Self::from_iter(commands),
        }
    }
}

impl From<Check> for StoredCheck {
    fn from(check: Check) -> Self {
        if check.0.len() > 1 { Self::Several(check.0) } else { Self::One(check.text()) }
    }
}
