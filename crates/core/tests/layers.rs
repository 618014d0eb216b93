//! `lib.rs` lists the modules in layers, with a blank line between them.
#![cfg(test)]

use std::fs;
use std::path::Path;

fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(files) => files.map(|file| source_of(&file.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn each_module_uses_only_those_in_earlier_layers() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut earlier = Vec::new();
    let lib = source_of(&src.join("lib")).replace('\r', "");
    for layer in lib.split("\n\n") {
        let modules: Vec<&str> =
            layer.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';')).collect();
        for module in &modules {
            for import in source_of(&src.join(module)).split("use crate::").skip(1) {
                let used = import.split([':', ';']).next().unwrap();
                assert!(earlier.contains(&used), "{module} uses {used}");
            }
        }
        earlier.extend(modules);
    }
    assert!(earlier.contains(&"dispatch"));
}
