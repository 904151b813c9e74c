//! What Pi is to do because of something that has happened in the session.

use schemars::JsonSchema;
use serde::Serialize;

use crate::json::is_default;
use crate::reply::Progress;
use crate::run::Report;

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    /// Present when the plan has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// Present when the tool's batches are to start, or stop, running one call at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serial: Option<bool>,
    /// Whether the widget is to be drawn again although the plan has not changed.
    #[serde(skip_serializing_if = "is_default")]
    pub redraw: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub redraw_transcript: bool,
    /// Present when a run has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Box<Report>>,
    /// Whether the agent is to be stopped at once.
    #[serde(skip_serializing_if = "is_default")]
    pub abort: bool,
    /// Whether Pi is to exit with an error.
    #[serde(skip_serializing_if = "is_default")]
    pub failed: bool,
}

/// Something to tell the person.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Notice {
    pub level: Level,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Info,
    Warning,
    Error,
}

impl Effects {
    pub(super) fn tell(&mut self, level: Level, text: String) {
        self.notices.push(Notice { level, text });
    }

    /// Pi's terminal writes one plain notice over the one before it, so those in a row become one.
    pub(super) fn join_remarks(&mut self) {
        self.notices.dedup_by(|next, first| {
            let are_plain = first.level == Level::Info && next.level == Level::Info;
            if are_plain {
                first.text = format!("{}\n{}", first.text, next.text);
            }
            are_plain
        });
    }

    pub(super) fn take(&mut self) -> Option<Self> {
        let Self { progress, notices, serial, redraw, redraw_transcript, report, abort, failed } = self;
        let is_empty = progress.is_none()
            && notices.is_empty()
            && serial.is_none()
            && report.is_none()
            && !(*redraw || *redraw_transcript || *abort || *failed);
        if is_empty { None } else { Some(std::mem::take(self)) }
    }
}
