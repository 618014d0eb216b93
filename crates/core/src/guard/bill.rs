use std::sync::Arc;

use crate::cost::Cost;
use crate::origin::ScopeInfo;
use crate::uses::Use;

/// Who is to pay whom for one call.
#[derive(Clone, Debug)]
pub struct Bill {
    pub(crate) used_for: Use,
    pub(crate) scope: Arc<ScopeInfo>,
    /// The provider, its model and its price, as the ledger knows them.
    pub(crate) account: u64,
    /// The most that it should cost at that price; `None` if the provider has no price.
    pub(crate) priced: Option<Cost>,
}

/// A cost that no open reservation covers: that of a call taken to be free, or of a reply that
/// came after its call had been settled.
#[derive(Debug)]
pub struct UnreservedCost {
    pub(crate) bill: Bill,
    pub(crate) cost: Cost,
    /// What the ledger holds for the call already, if it has heard of it.
    pub(crate) counted: Option<Cost>,
}
