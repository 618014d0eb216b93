//! Spend guards: what a call may cost, which limits it counts against, and what a refusal says.
//!
//! The [`Treasurer`] holds the policy. A [`Ledger`] only counts.

mod bill;
mod clients;
mod known_costs;
mod ledger;
mod limits;
mod report;
mod stop;
mod treasurer;

pub use bill::{Bill, UnreservedCost};
pub(crate) use known_costs::LOOK_AGAIN_AFTER;
pub use ledger::{Adjustment, AsyncLedger, Bucket, Charge, Ledger, LedgerError, LedgerFuture};
pub use limits::{Guards, Share, Unit};
pub use report::Spending;
pub use treasurer::{Admission, Receipt, Settlement, Treasurer};

pub use crate::cost::{Cost, Price};
