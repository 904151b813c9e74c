pub mod journal;
pub mod json;
pub mod plan;
pub mod refusal;
pub mod reply;
pub mod request;
