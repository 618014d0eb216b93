use std::fs;

use playcall::{Config, Engine, Status, Why};

use crate::support::*;

#[test]
fn a_mistake_is_an_error_that_names_it() {
    let cases = [
        ("provder = \"none\"", "unknown field `provder`"),
        ("[pace]\ngap = 3", "unknown field `gap`"),
        ("[pace]\nin_flight = 0", "in_flight"),
        ("[uses]\nmusic = \"none\"", "music"),
        ("provider=none", "put text in quotes"),
        ("[provider.embedded]", "[providers.NAME]"),
        (r#"history = "C:\Users\ann.jsonl""#, "in single quotes"),
        (r#"history = "run\new.jsonl""#, "in single quotes"),
        ("history = 3", "history is a path in quotes, or false"),
        ("provider = \"embeded\"", "unknown provider \"embeded\""),
        ("[uses]\nchat = \"mine\"", "unknown provider \"mine\""),
        ("[providers.mine]\npath = \"x\"", "providers.mine: `kind` is missing"),
        ("[guards]\nusd_per_day = -1", "line 2: usd_per_day: must be a number of dollars"),
        ("[guards]\nusd_per_day = inf", "must be a number of dollars"),
        ("[guards]\nledger = 'my.sqlite'", "ledger: must be a redis://"),
        ("[guards.shares]\ndecide = 50", "a share is a fraction from 0 to 1"),
        ("[providers.ollama]\nthreads = 2", "providers.ollama: `threads` does not apply"),
        ("[providers.ollama]\nfallback = 'ghost'", "unknown provider \"ghost\""),
        (
            "[providers.ollama]\nfallback = 'typesafe'\n[providers.typesafe]\nfallback = 'ollama'",
            "lead back",
        ),
        ("[providers.none]\nkind = \"embedded\"", "providers.none: this name is taken"),
    ];
    for (text, wanted) in cases {
        let message = Config::from_toml(text).unwrap_err().to_string();
        assert!(message.contains(wanted), "{message:?} should hold {wanted:?}");
    }
}

#[test]
fn an_error_never_quotes_a_pasted_key() {
    let message = Config::from_toml("Bearer c2VjcmV0cw==").unwrap_err().to_string();
    assert!(message.contains("line 1") && !message.contains("c2VjcmV0cw"), "{message}");
}

#[test]
fn a_file_saved_on_windows_loads_and_its_paths_start_from_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) = (
        folder.path().join("game.toml"),
        "\u{feff}preset = 'shipped'\r\nhistory = 'run/h.jsonl'\r\n",
    );
    for bytes in
        [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        fs::write(&file, bytes).unwrap();
        let path = Config::from_file(&file).unwrap().history_path();
        assert_eq!(path, Some(folder.path().join("run/h.jsonl")));
    }
}

#[test]
fn the_shipped_preset_keeps_no_history_and_downloads_nothing() {
    assert_eq!(config("").history_path(), None);
    let engine = Engine::new(config("")).unwrap();
    assert!(matches!(engine.ready(), Status::Unavailable(_)));
    assert_eq!(engine.decide(lair(1)).why, Some(Why::NoAi));
    assert!(Engine::new(config("provider = \"embedded\"")).is_err());
}

#[test]
fn a_key_pasted_into_the_config_is_not_repeated() {
    for line in [
        "api_key = 'sk-very-secret'",
        "key_env = 'sk-very-secret'",
        "base_url = 'https://me:very-secret@127.0.0.1'",
    ] {
        let config =
            Config::from_toml(&format!("provider = 'typesafe'\n[providers.typesafe]\n{line}"));
        let message = config
            .and_then(|config| Engine::new(config.provider("typesafe").without_history()))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains(line.split(' ').next().unwrap()) && !message.contains("secret"),
            "{message}"
        );
    }
}
