use std::fmt;

/// Two decimals, unless that would hide the number.
pub struct Figure(pub f64);

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if f.sign_plus() && self.0.is_sign_positive() { "+" } else { "" };
        match self.0 == 0.0 || (0.01..1e12).contains(&self.0.abs()) {
            true => write!(f, "{sign}{:.2}", self.0),
            false => write!(f, "{sign}{:.2e}", self.0),
        }
    }
}
