//! When a model that has stopped updating its plan is reminded: after 8 turns, then 16 more, then 32.

const FIRST_REMINDER: u32 = 8;
const MAX_DOUBLINGS: u32 = 20;

#[derive(Default)]
pub struct Reminders {
    /// The timestamp of the last answer that was counted. A request that is sent again is no new turn.
    last_turn: i64,
    was_called: bool,
    idle_turns: u32,
    sent: u32,
}

impl Reminders {
    pub fn tool_was_called(&mut self) {
        *self = Self { last_turn: self.last_turn, was_called: true, idle_turns: 0, sent: 0 };
    }

    /// Counts the turn that has just ended, and tells whether a reminder is due.
    pub fn count_turn(&mut self, turn: i64, used_tools: bool, has_work: bool) -> bool {
        if turn != self.last_turn && used_tools && has_work && !self.was_called {
            self.idle_turns += 1;
        }
        self.last_turn = turn;
        self.was_called = false;
        let is_due = has_work && self.idle_turns >= FIRST_REMINDER << self.sent.min(MAX_DOUBLINGS);
        if is_due {
            self.idle_turns = 0;
            self.sent += 1;
        }
        is_due
    }
}
