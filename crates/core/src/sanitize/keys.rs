//! Tells keys about people and credentials from keys about the game, by whole words.

use super::path::Step;

const LONGEST_KEY: usize = 64;

/// Private when they are the whole key.
const WHOLE_KEYS: &[&str] = &["typed", "via", "sub"];

/// A name or an age is private only if it is one of these's. Each may also end in an s.
const PEOPLE: &[&str] = &[
    "account",
    "admin",
    "author",
    "contact",
    "customer",
    "follower",
    "friend",
    "gamer",
    "member",
    "moderator",
    "owner",
    "participant",
    "people",
    "person",
    "player",
    "profile",
    "recipient",
    "sender",
    "spectator",
    "subscriber",
    "teammate",
    "user",
    "viewer",
];
/// Words that do not change what a key is about, as in `playerInfo`.
const FILLERS: &[&str] = &["data", "details", "info", "list", "state", "stats"];

/// Private wherever they stand in a key.
const WORDS: &[&str] = &[
    "account",
    "address",
    "authorization",
    "birth",
    "birthdate",
    "birthday",
    "browser",
    "cookie",
    "credential",
    "credentials",
    "dob",
    "email",
    "emails",
    "gamertag",
    "ip",
    "jwt",
    "nickname",
    "nicknames",
    "passcode",
    "passphrase",
    "passwd",
    "password",
    "passwords",
    "phone",
    "postcode",
    "session",
    "ssn",
    "surname",
    "telephone",
    "ticket",
];

/// Words that games use too. They are private only when they end a key after one of the others.
const ENDINGS: &[(&[&str], &[&str])] = &[
    (&["key", "keys"], &["access", "api", "auth", "client", "license", "private", "secret", "ssh"]),
    (
        &["token", "tokens"],
        &["access", "api", "auth", "bearer", "csrf", "id", "login", "oauth", "refresh", "user"],
    ),
    (&["secret", "secrets"], &["api", "app", "auth", "client", "shared", "signing", "webhook"]),
    (&["pass"], &["admin", "db", "login", "user"]),
    (&["mail"], &["contact", "e", "user"]),
    (&["name", "names"], &["display", "first", "full", "last", "login", "nick", "real"]),
    (&["id", "ids"], &["account", "device", "discord", "player", "session", "steam", "user"]),
    (&["addr", "address"], &["email", "ip"]),
    (&["number"], &["card", "phone"]),
    (&["agent"], &["user"]),
];

/// `parents` is the way to the object that holds the key.
pub(super) fn is_private(key: &str, parents: &[Step]) -> bool {
    if key.chars().count() > LONGEST_KEY || key.chars().any(char::is_control) {
        return true;
    }
    let words = words_of_letters(key);
    let Some((last, before)) = words.split_last() else { return false };
    (before.is_empty() && among(last, WHOLE_KEYS))
        || words[0].eq_ignore_ascii_case("chat")
        || words.iter().any(|word| among(word, WORDS))
        || is_a_persons_name_or_age(&words, parents)
        || ENDINGS.iter().any(|(endings, starts)| {
            let as_two_words =
                || before.last().is_some_and(|w| among(w, starts)) && among(last, endings);
            as_two_words() || endings.iter().any(|ending| joined(last, starts, ending))
        })
}

/// Whether [`is_private`] could say yes to this key under any parents.
pub(super) fn may_be_private(key: &str) -> bool {
    is_private(key, &[Step::Key("player".to_owned())])
}

/// Digits are left out, so that `player2Name` reads as `playerName`.
fn words_of_letters(key: &str) -> Vec<&str> {
    words(key).filter(|word| word.starts_with(char::is_alphabetic)).collect()
}

fn is_a_persons_name_or_age(words: &[&str], parents: &[Step]) -> bool {
    let is_a_detail = |word: &str| among(word, &["age", "ages", "name", "names"]);
    let is_an_age = |word: &str| word.eq_ignore_ascii_case("age");
    let is_at_the_top = parents.iter().all(|step| matches!(step, Step::Item));
    match words {
        [only] if is_a_detail(only) => is_at_the_top || is_a_person(parents),
        [only] if among(only, &["screenname"]) => is_a_person(parents),
        [only] => ["age", "name", "names"].iter().any(|ending| joined(only, PEOPLE, ending)),
        [.., owner, last] if is_a_detail(last) && is_a_word_for_people(owner) => true,
        [.., "screen" | "Screen" | "SCREEN", last] if is_a_detail(last) => {
            is_a_person(parents) || words.iter().any(|word| is_a_word_for_people(word))
        }
        [first, .., last] if is_an_age(first) || is_an_age(last) => {
            is_a_person(parents) || words.iter().any(|word| is_a_word_for_people(word))
        }
        _ => words.windows(2).any(|pair| is_a_word_for_people(pair[0]) && is_an_age(pair[1])),
    }
}

/// Whether the nearest key is a word for people, or is one person's in an object of them by id.
fn is_a_person(path: &[Step]) -> bool {
    fn subject(key: &str) -> Option<&str> {
        words_of_letters(key).into_iter().rfind(|word| !among(word, FILLERS))
    }
    let is_several = |word: &str| is_a_word_for_people(word) && word.ends_with(['s', 'S']);
    match path {
        [before @ .., Step::Item] => is_a_person(before),
        // The key was itself a player's name or a secret.
        [.., Step::Hidden] => true,
        [.., Step::Key(people), Step::Key(_)] if subject(people).is_some_and(is_several) => true,
        [.., Step::Key(key)] => subject(key).is_some_and(is_a_word_for_people),
        [] => false,
    }
}

fn is_a_word_for_people(word: &str) -> bool {
    among(word.strip_suffix(['s', 'S']).unwrap_or(word), PEOPLE)
}

fn among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Whether `word` is one of `starts` and then `ending` with nothing between, as in `apikey`.
fn joined(word: &str, starts: &[&str], ending: &str) -> bool {
    let halves = word.len().checked_sub(ending.len()).and_then(|at| word.split_at_checked(at));
    halves.is_some_and(|(start, end)| end.eq_ignore_ascii_case(ending) && among(start, starts))
}

/// Splits snake, kebab and camel case, and parts digits from letters: `APIKey2` is `API Key 2`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let mut chars = rest.char_indices().peekable();
        let (_, mut before) = chars.next()?;
        let mut end = rest.len();
        while let Some((at, c)) = chars.next() {
            let lower_follows = chars.peek().is_some_and(|(_, next)| next.is_lowercase());
            let new_word = c.is_uppercase() && (before.is_lowercase() || lower_follows);
            if !c.is_alphanumeric() || c.is_numeric() != before.is_numeric() || new_word {
                end = at;
                break;
            }
            before = c;
        }
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}
