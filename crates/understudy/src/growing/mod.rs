//! What both ways of learning grow trees with: `columns` chooses features, `bins` makes them small,
//! and `tree` grows one tree.

pub(crate) mod bins;
pub(crate) mod columns;
pub(crate) mod tree;
