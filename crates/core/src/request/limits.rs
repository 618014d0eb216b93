//! The limits that hold for every request. Past one, the answer is `bad`; nothing is cut.

/// Questions in one request.
pub const QUESTIONS: usize = 64;
/// Options of one choice.
pub const OPTIONS: usize = 255;
/// Levels of one score.
pub const LEVELS: usize = 10;
/// Bytes of state and questions together, as compact JSON.
pub const REQUEST_BYTES: usize = 256 * 1024;
/// Objects and arrays inside one another, in a state or in one text of a question.
pub const NESTING: usize = 64;
