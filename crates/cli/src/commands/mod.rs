pub mod ask;
pub mod history;
pub mod model;
