use std::fs;

use crate::support::*;

fn offline(desk: &Desk, line: &str) -> Ran {
    run(desk
        .command(line)
        .env("HF_HUB_CACHE", desk.path("empty"))
        .env("HF_ENDPOINT", dead_server()))
}

#[test]
fn offline_with_no_copy_the_floor_answers_and_the_message_says_what_to_do() {
    let desk = Desk::new();
    let answer =
        &offline(desk.write("one.json", REQUEST), "ask one.json --provider embedded --json")
            .lines()[0];
    assert_eq!(
        (answer["why"].as_str(), answer["picks"]["go"].as_str()),
        (Some("no-ai"), Some("up"))
    );
    assert!(answer["message"].as_str().unwrap().contains("playcall model fetch"));
    assert_eq!(offline(&desk, "model fetch").code, 1);
}

#[test]
fn a_copied_folder_answers_offline_and_a_damaged_one_is_named() {
    let desk = Desk::new();
    desk.write("one.json", REQUEST)
        .write("playcall.toml", "provider = 'embedded'\n[providers.embedded]\npath = 'model'");
    assert_eq!(desk.run("model fetch --to model --json").lines()[0]["path"], "model");
    assert!(
        fs::read_to_string(desk.path("model/LICENSE-MODEL.txt")).unwrap().contains("MIT License")
    );
    assert_eq!(offline(&desk, "ask one.json --json").lines()[0]["by"], "local");

    fs::File::options()
        .write(true)
        .open(desk.path("model/model.safetensors"))
        .unwrap()
        .set_len(1 << 20)
        .unwrap();
    let answer = &offline(&desk, "ask one.json --json").lines()[0];
    assert!(
        answer["message"].as_str().unwrap().contains("model.safetensors: the file is cut short")
    );
}
