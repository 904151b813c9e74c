pub mod json;
pub mod plan;
pub mod refusal;
pub mod request;
