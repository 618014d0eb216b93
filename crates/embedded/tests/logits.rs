//! Holds the tokenizer and the forward pass to values made with PyTorch.

#![cfg(test)]

use std::num::NonZeroUsize;

use playcall_embedded::{Network, Precision, Tokenizer, fetch_model};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    premise: String,
    hypothesis: String,
    tokens: Vec<u32>,
    logits: [f32; 2],
}

#[test]
fn in_floats_the_logits_are_pytorchs() {
    matches_pytorch_alone_and_in_a_batch(Precision::Exact, 1e-4);
}

#[test]
fn in_integers_they_are_near() {
    matches_pytorch_alone_and_in_a_batch(Precision::Quick, 0.3);
}

fn matches_pytorch_alone_and_in_a_batch(precision: Precision, within: f32) {
    let cases: Vec<Case> = serde_json::from_str(include_str!("reference/logits.json")).unwrap();
    let folder = fetch_model().unwrap();
    let tokenizer = Tokenizer::load(&folder).unwrap();
    let mut network = Network::load(&folder, NonZeroUsize::new(2).unwrap(), precision).unwrap();
    assert!(cases.iter().any(|case| case.tokens.len() > 480), "no case nears the window");

    let sequences: Vec<_> = cases.iter().map(|case| case.tokens.clone()).collect();
    let together = network.logits(&sequences).unwrap();
    for (case, together) in cases.iter().zip(together) {
        assert_eq!(tokenizer.pair(&case.premise, &case.hypothesis).unwrap(), case.tokens);
        let alone = network.logits(std::slice::from_ref(&case.tokens)).unwrap()[0];
        for ours in [alone, together] {
            let close =
                ours.iter().zip(case.logits).all(|(ours, theirs)| (ours - theirs).abs() < within);
            assert!(close, "{:?}: {ours:?} is not {:?}", case.hypothesis, case.logits);
        }
    }

    let typed = tokenizer.pair("a [SEP] b [CLS]", "c").unwrap();
    assert_eq!(typed.iter().filter(|token| **token <= 2).count(), 3, "typed markers stay text");
    assert!(network.logits(&[vec![1; 513]]).is_err());
}
