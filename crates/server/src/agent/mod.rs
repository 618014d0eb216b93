//! The client side of a running server: the owner's API, and an outside agent in a guide's seat.

mod brain;
mod remote;
mod sitting;

pub use remote::Remote;
pub use sitting::{Brain, Sit, Sitting};
