//! What several groups of tests share.

pub mod naive;
pub mod random;
