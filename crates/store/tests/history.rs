//! The history file, as several writers and a crash leave it.
#![cfg(test)]

use std::fs;
use std::ops::Range;
use std::thread;

use playcall_core::record::Record;
use playcall_store::history::{Page, Search};
use playcall_store::{HistoryFile, Line};

/// A line as version 1 writes it.
const LINE: &str = r#"{"v":1,"at_ms":1798000000000,"run":"r","scope":"main","seed":0,"n":0,"kind":"untyped","asked_frame":0,"frame":3,"by":"floor","how":"default","why":"no-ai","picks":{"lair":"reef"},"p":{},"ms":0,"may_learn":false,"mock":false,"nano_usd":0}"#;

fn append(file: &HistoryFile, numbers: Range<u64>) {
    for n in numbers {
        let mut record: Record = serde_json::from_str(LINE).unwrap();
        record.n = n;
        file.append([&Line::of(&record)]).unwrap();
    }
}

fn numbers(file: &HistoryFile, count: usize) -> Vec<u64> {
    file.last(count).unwrap().iter().map(|record| record.n).collect()
}

#[test]
fn torn_foreign_and_newer_lines_are_passed_over_and_cost_no_later_record() {
    let folder = tempfile::tempdir().unwrap();
    let file = HistoryFile::new(folder.path().join("history.jsonl"));
    let newer = LINE.replace(r#""v":1"#, r#""v":99"#);
    let text = format!("\u{feff}{LINE}\r\n\r\n{newer}\nnotes\n{}", &LINE[..90]);
    fs::write(file.path(), [text.as_bytes(), &[0xE2, 0x82]].concat()).unwrap();
    assert_eq!(numbers(&file, 10), [0]);
    append(&file, 1..3);
    assert_eq!(numbers(&file, 10), [0, 1, 2]);
}

#[test]
fn rotation_bounds_the_disk_and_reading_crosses_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = HistoryFile::new(folder.path().join("history.jsonl")).rotating_at(2500);
    append(&file, 0..100);
    let sizes: Vec<u64> = fs::read_dir(folder.path())
        .unwrap()
        .map(|f| f.unwrap().metadata().unwrap().len())
        .collect();
    assert_eq!(sizes.iter().filter(|size| **size > 0).count(), 1 + HistoryFile::ROTATED_KEPT);
    assert!(sizes.iter().all(|size| *size <= 2500));
    assert_eq!(numbers(&file, 25), Vec::from_iter(75..100));
}

#[test]
fn writers_racing_through_rotations_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let open = || HistoryFile::new(folder.path().join("history.jsonl")).rotating_at(60_000);
    thread::scope(|threads| {
        for writer in 0..8 {
            threads.spawn(move || append(&open(), writer * 100..(writer + 1) * 100));
        }
    });
    let mut found = numbers(&open(), usize::MAX);
    found.sort_unstable();
    assert_eq!(found, Vec::from_iter(0..800));
}

#[test]
fn a_rotation_that_fails_deletes_nothing_and_lines_go_on_into_the_present_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = HistoryFile::new(folder.path().join("history.jsonl")).rotating_at(2500);
    fs::create_dir_all(folder.path().join("history.jsonl.3/keepsakes")).unwrap();
    fs::write(folder.path().join("history.jsonl.2"), format!("{LINE}\n")).unwrap();
    fs::write(folder.path().join("history.jsonl.1"), format!("{LINE}\n")).unwrap();
    append(&file, 1..50);
    assert_eq!(numbers(&file, 100), [vec![0], Vec::from_iter(0..50)].concat());
    assert!(folder.path().join("history.jsonl.3/keepsakes").is_dir());
}

fn found(page: &Page) -> Vec<u64> {
    page.records.iter().map(|record| record.n).collect()
}

#[test]
fn a_search_goes_on_where_it_stopped_and_finds_what_is_new_across_rotations() {
    let folder = tempfile::tempdir().unwrap();
    let file = HistoryFile::new(folder.path().join("history.jsonl")).rotating_at(2500);
    append(&file, 0..15);
    let search = |search: Search| file.log().search(&search).unwrap();
    let first = search(Search::new().most(4));
    assert_eq!(found(&first), [14, 13, 12, 11]);

    append(&file, 15..27);
    let older = search(Search::new().before(first.rest.unwrap()));
    assert_eq!((found(&older), older.rest), (Vec::from_iter((0..11).rev()), None));
    assert_eq!(found(&search(Search::new().after(first.ends))), Vec::from_iter((15..27).rev()));
}

#[test]
fn a_line_that_is_being_written_is_found_once_it_is_whole_and_a_torn_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = HistoryFile::new(folder.path().join("history.jsonl"));
    let long = LINE.replace(r#""n":0"#, &format!(r#""n":7,"detail":"{}""#, "x".repeat(900_000)));
    fs::write(file.path(), format!("{LINE}\n{}", &long[..500_000])).unwrap();
    let early = file.log().search(&Search::new()).unwrap();
    assert_eq!((found(&early), early.torn.map(|torn| torn.line)), (vec![0], Some(2)));
    fs::write(file.path(), format!("{LINE}\n{long}\n")).unwrap();
    assert_eq!(found(&file.log().search(&Search::new().after(early.ends)).unwrap()), [7]);
}
