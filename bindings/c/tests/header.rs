//! The header is kept in the repository, so that building needs no cbindgen.

use std::{env, fs};

#[test]
fn the_header_matches_the_source() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap();
    if env::var_os("UPDATE_HEADER").is_some() {
        bindings.write_to_file("include/playcall.h");
    }
    let mut made = Vec::new();
    bindings.write(&mut made);
    let kept = fs::read_to_string("include/playcall.h").unwrap();
    assert!(
        kept.lines().eq(String::from_utf8(made).unwrap().lines()),
        "run this test with UPDATE_HEADER=1"
    );
}
