//! The words and numbers of a sentence.

use std::borrow::Cow;

pub(super) enum Token<'a> {
    Word(Cow<'a, str>),
    Number(f32),
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '-' | '_' | '\''));
    pieces.flat_map(|piece| {
        let piece = piece.trim_end_matches(['.', '-', '\'']);
        // A unit may follow with no space, as in "12m".
        let (digits, rest) = piece
            .split_at(piece.find(|c| !matches!(c, '0'..='9' | '.' | '-')).unwrap_or(piece.len()));
        let number = digits.parse().ok();
        let word = if number.is_some() { rest } else { piece };
        let word = (!word.is_empty()).then(|| match word.contains(char::is_uppercase) {
            true => Token::Word(word.to_lowercase().into()),
            false => Token::Word(word.into()),
        });
        number.map(Token::Number).into_iter().chain(word)
    })
}

/// The words alone, in lower case.
pub(crate) fn words(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    tokens(text).filter_map(|token| match token {
        Token::Word(word) => Some(word),
        Token::Number(_) => None,
    })
}
