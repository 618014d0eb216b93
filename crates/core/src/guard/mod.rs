//! Spend guards: what a call may cost, which limits it counts against, and what a refusal says.
//!
//! The [`Treasurer`] holds the policy. A [`Ledger`] only counts.

mod clients;
mod ledger;
mod limits;
mod price;
mod report;
mod stop;
mod treasurer;

pub use ledger::{Adjustment, Bucket, Charge, Ledger, LedgerError};
pub use limits::{Guards, Share, Unit};
pub use price::{Cost, Price};
pub use report::Spending;
pub use treasurer::{Bill, Receipt, Settlement, Treasurer};
