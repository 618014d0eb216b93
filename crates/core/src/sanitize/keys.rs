//! Tells keys about people and credentials from keys about the game, by whole words.

const LONGEST_KEY: usize = 64;

/// Private when they are the whole key.
const WHOLE_KEYS: &[&str] = &["name", "names", "typed", "via", "sub"];

/// Private wherever they stand in a key.
const WORDS: &[&str] = &[
    "account",
    "address",
    "age",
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
    (
        &["name", "names"],
        &["display", "first", "full", "last", "login", "nick", "player", "real", "screen", "user"],
    ),
    (&["id", "ids"], &["account", "device", "discord", "player", "session", "steam", "user"]),
    (&["addr", "address"], &["email", "ip"]),
    (&["number"], &["card", "phone"]),
    (&["agent"], &["user"]),
];

pub(super) fn is_private(key: &str) -> bool {
    if key.chars().count() > LONGEST_KEY || key.chars().any(char::is_control) {
        return true;
    }
    // Digits are left out, so that `player2Name` reads as `playerName`.
    let words: Vec<&str> =
        words(key).filter(|word| word.starts_with(char::is_alphabetic)).collect();
    let Some((last, before)) = words.split_last() else { return false };
    (before.is_empty() && among(last, WHOLE_KEYS))
        || words[0].eq_ignore_ascii_case("chat")
        || words.iter().any(|word| among(word, WORDS))
        || ENDINGS.iter().any(|(endings, starts)| {
            let as_two_words =
                || before.last().is_some_and(|w| among(w, starts)) && among(last, endings);
            as_two_words() || endings.iter().any(|ending| joined(last, starts, ending))
        })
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
