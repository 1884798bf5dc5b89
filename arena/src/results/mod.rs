//! What came of a contest, and the forms in which it is given: a table, JSON, and a folder of reports.

pub mod json;
mod ratings;
pub mod report;
mod standings;
mod statistics;
mod summary;
pub mod text;

pub use standings::Standings;
pub use summary::Summary;
