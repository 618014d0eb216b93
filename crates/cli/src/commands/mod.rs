pub mod ask;
pub mod history;
pub mod mock;
pub mod model;
pub mod probe;
pub mod spend;
