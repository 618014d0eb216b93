//! Playcall's JavaScript client, for a Rust program that serves it to its own pages.

/// Each module's file name and text. Serve them in one folder, and import `index.js`.
pub const MODULES: &[(&str, &str)] = &[
    ("index.js", include_str!("src/index.js")),
    ("decider.js", include_str!("src/decider.js")),
    ("floor.js", include_str!("src/floor.js")),
    ("link.js", include_str!("src/link.js")),
];
