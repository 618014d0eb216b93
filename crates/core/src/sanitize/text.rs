//! Finds secrets, email addresses and players' names inside text.

use std::ops::Range;

use super::keys::words;

const REDACTED: &str = "[redacted]";
const PLAYER: &str = "[player]";
/// An id shorter than this is too likely to be the game's own.
const SHORTEST_RANDOM: usize = 28;

/// The text with every match replaced whole, or `None` if it is clean. An id that looks random is
/// kept if it is one of `option_ids`, since a model could not otherwise tell what an option means.
pub(super) fn redact(text: &str, players: &[String], option_ids: &[&str]) -> Option<String> {
    let mut clean = replace(text, secrets(text, option_ids), REDACTED);
    for name in players {
        let so_far = clean.as_deref().unwrap_or(text);
        clean = replace(so_far, mentions(so_far, name), PLAYER).or(clean);
    }
    clean
}

fn replace(text: &str, spans: impl Iterator<Item = Range<usize>>, mark: &str) -> Option<String> {
    let (mut clean, mut copied) = (String::new(), 0);
    for span in spans {
        if let Some(before) = text.get(copied..span.start) {
            clean.extend([before, mark]);
            copied = span.end;
        }
    }
    (copied > 0).then(|| clean + &text[copied..])
}

fn secrets(text: &str, option_ids: &[&str]) -> impl Iterator<Item = Range<usize>> {
    let runs = text.split(|c: char| !c.is_alphanumeric() && !"_-.@+%".contains(c));
    runs.map(|run| run.trim_matches('.')).filter(|run| is_secret(run, option_ids)).map(|run| {
        let start = run.as_ptr().addr() - text.as_ptr().addr();
        start..start + run.len()
    })
}

fn is_secret(run: &str, option_ids: &[&str]) -> bool {
    let is_a_token = |id| is_random(id) && !option_ids.iter().any(|option| option.contains(id));
    is_email(run) || run.split(['.', '@', '+', '%']).any(|id| is_credential(id) || is_a_token(id))
}

fn is_email(run: &str) -> bool {
    let domain = run.split_once('@').filter(|(user, _)| !user.is_empty()).map(|(_, domain)| domain);
    let top_level = domain.and_then(|domain| domain.rsplit_once('.')).map(|(_, top)| top);
    top_level.is_some_and(|top| top.len() >= 2 && top.chars().all(char::is_alphabetic))
}

fn is_credential(id: &str) -> bool {
    let pass = id.strip_prefix("hap_").or_else(|| id.strip_prefix("hsk_"));
    pass.is_some_and(|rest| rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= 6)
        || id.starts_with("sk-ant-")
        || id.strip_prefix("eyJ").is_some_and(|rest| rest.len() >= 8)
}

/// A long id is random when it is varied and little of it can be pronounced. That spares quest
/// ids made of words, and boards written as rows of a few symbols.
fn is_random(id: &str) -> bool {
    if id.len() < SHORTEST_RANDOM || !id.is_ascii() {
        return false;
    }
    let symbols = id.bytes().fold(0_u128, |seen, byte| seen | 1 << byte).count_ones();
    let pronounceable = |word: &&str| {
        let vowels = word.bytes().filter(|byte| b"aeiouyAEIOUY".contains(byte)).count();
        word.len() >= 3 && vowels * 5 >= word.len()
    };
    let in_words: usize = words(id).filter(pronounceable).map(str::len).sum();
    let letters = id.bytes().filter(u8::is_ascii_alphabetic).count();
    let hexadecimal = id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let unpronounceable = words(id).count() >= 5 && in_words * 10 < letters * 7;
    symbols >= 9 && letters > 0 && (hexadecimal || unpronounceable)
}

/// Where `name` stands as a word of its own, in any case.
fn mentions<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let in_word = |c: char| c.is_alphanumeric();
    text.char_indices().filter_map(move |(start, _)| {
        if name.is_empty() || text[..start].ends_with(in_word) {
            return None;
        }
        let mut rest = text[start..].chars();
        let mut next_is = |wanted: char| {
            rest.next().is_some_and(|found| found.to_lowercase().eq(wanted.to_lowercase()))
        };
        let whole = name.chars().all(&mut next_is) && !rest.as_str().starts_with(in_word);
        whole.then(|| start..text.len() - rest.as_str().len())
    })
}
