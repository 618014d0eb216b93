use playcall::goals::{Goal, GoalStyle};
use playcall::{Decision, Engine, Explanation, Unexplained};

use super::*;
use crate::formats::{lines, sample};

/// Each lead is what the probabilities say, and its parts add up to it, largest first.
pub fn assert_adds_up(explanation: &Explanation) {
    assert!(!explanation.because.is_empty(), "{explanation:?}");
    for (id, because) in &explanation.because {
        let (lead, weights) =
            (explanation.leads[id], Vec::from_iter(because.iter().map(|row| row.weight)));
        assert!(
            weights.is_sorted_by(|a, b| a >= b)
                && (weights.iter().sum::<f64>() - lead).abs() < 1e-9
        );
        let [first, second] = [&explanation.picks, &explanation.runners_up].map(|picks| {
            let outcome = picks.get(id).unwrap().outcome();
            explanation
                .p
                .get(id, &outcome)
                .unwrap_or_else(|| 1.0 - explanation.p.get(id, "yes").unwrap())
        });
        // The probabilities are shown to three decimals.
        assert!(
            (first / lead.exp() - second).abs() < 0.0011,
            "{id}: {first} and {second}, but {lead}"
        );
    }
}

#[test]
fn it_names_the_feature_that_decided_and_records_nothing() {
    let engine = Engine::simulated(TRAINED.clone()).unwrap();
    for (health, pick, other) in [(10, "flee", "fight"), (90, "fight", "flee")] {
        let explanation = engine.explain(&guard(health)).unwrap();
        assert_adds_up(&explanation);
        let first = &explanation.because["tactic"][0];
        assert_eq!((first.feature.as_str(), first.value), ("guard.health", Some(health as f64)));
        assert_eq!(
            [&explanation.picks, &explanation.runners_up].map(|picks| picks.choice("tactic")),
            [Some(pick), Some(other)]
        );
    }
    assert!(engine.history().is_empty());
}

#[test]
fn goals_are_explained_by_what_sets_the_pick_apart() {
    let style = GoalStyle::new("What next?").margin(999.0);
    let choice = |n: u64| {
        let goal = |id: u64| {
            let metal = if (n >> id).is_multiple_of(2) { "gold" } else { "tin" };
            Goal::new(
                (metal, (n * 31 + id * 17) % 53 + 1),
                ((n * 31 + id * 17) % 53 + 1) as f64,
                format!("Dig {metal}"),
            )
        };
        style.choice("", (0..3).map(goal))
    };
    let row = |n: u64| {
        let choice = choice(n);
        let (best, _) = choice
            .shortlist()
            .min_by_key(|(_, (metal, far))| far + 30 * u64::from(*metal == "tin"))
            .unwrap();
        json!({"state": "", "questions": choice.request().questions(), "expect": {"next": best}})
    };
    let engine = Engine::simulated(lessons((0..400).map(row)).train(0, |_| {}).unwrap().0).unwrap();
    (400..440).for_each(|n| assert_adds_up(&engine.explain(&choice(n)).unwrap()));
    let goals = [Goal::new(1, 5.0, "Dig tin"), Goal::new(2, 9.0, "Dig gold")];
    let first = engine.explain(&style.choice("", goals)).unwrap().because["next"].remove(0);
    assert!(first.feature.contains("gold") || first.feature.contains("tin"), "{first:?}");
}

#[test]
fn a_file_of_version_1_gets_its_names_from_the_request() {
    let bytes = std::fs::read(sample("v1/guards.understudy")).unwrap();
    let understudy = Understudy::from_bytes(&bytes).unwrap();
    assert_eq!(understudy.to_bytes(), bytes);
    let engine = Engine::simulated(understudy).unwrap();
    for asked in lines("v1/guards.jsonl") {
        let explanation = engine.explain(&Untyped::from_value(&asked)).unwrap();
        assert_adds_up(&explanation);
        assert_eq!(json!(explanation.p), asked["p"]);
        let keys = Vec::from_iter(asked["state"].as_object().unwrap().keys());
        let mut all = explanation.because.values().flatten();
        assert!(all.any(|row| keys.iter().any(|key| row.feature.starts_with(*key))));
    }
}

#[test]
fn what_cannot_be_explained_says_why() {
    let engine = Engine::simulated(TRAINED.clone()).unwrap();
    let other = Questions::new().with("alarm", Question::yes_no("Alarm?"));
    assert!(
        engine.explain(&Untyped::new(&json!({}), &other)).unwrap().unanswered["alarm"]
            .contains("never learned")
    );
    assert!(matches!(engine.explain(&Untyped::from_json("{")), Err(Unexplained::Bad(_))));
    let floor_alone = Engine::builder(Config::shipped()).without_threads().build().unwrap();
    assert_eq!(floor_alone.explain(&guard(1)), Err(Unexplained::NoUnderstudy));
}
