use playcall::understudy::Corrected;
use playcall::{By, Engine};

use super::explaining::assert_adds_up;
use super::*;

/// The script flees below 40. Nothing depends on the weather.
fn ask(health: u64, weather: u64) -> Value {
    json!({
        "state": {"guard": {"health": health}, "weather": weather},
        "questions": tactic(),
        "floor": {"tactic": if health < 40 { "flee" } else { "fight" }},
    })
}

fn marked(health: u64, weather: u64, pick: &str) -> Value {
    let mut case = ask(health, weather);
    (case["id"], case["expect"]) = (format!("at {health}").into(), json!({"tactic": pick}));
    case
}

fn corrected(start: Option<&Understudy>, cases: &[Value], asks: u64) -> (Understudy, Corrected) {
    let mut corrector = Config::shipped().lessons().correcting(start.cloned());
    let history = (0..asks).map(|n| ask(n * 37 % 100, n * 11 % 23));
    cases.iter().cloned().chain(history).for_each(|row| corrector.add(&row).unwrap());
    corrector.finish().unwrap()
}

fn picks<const N: usize>(understudy: &Understudy, asks: [(u64, u64); N]) -> [String; N] {
    let engine =
        Engine::simulated(Understudy::from_bytes(&understudy.to_bytes()).unwrap()).unwrap();
    asks.map(|(health, weather)| {
        engine
            .decide(Untyped::from_value(&ask(health, weather)))
            .picks
            .choice("tactic")
            .unwrap()
            .to_owned()
    })
}

#[test]
fn a_correction_holds_for_its_case_and_its_neighbours_and_changes_little_else() {
    for start in [None, Some(&*TRAINED)] {
        let (understudy, report) = corrected(start, &[marked(80, 5, "flee")], 2000);
        assert_eq!(
            picks(&understudy, [(80, 5), (81, 6), (65, 5), (99, 5), (10, 5)]),
            ["flee", "flee", "fight", "fight", "flee"]
        );
        assert!(
            (1..=40).contains(&report.changed) && report.changes.len() == report.changed,
            "{report:?}"
        );
        let case = &report.cases[0];
        assert_eq!((case.was.clone(), case.now.clone()), ("fight".into(), "flee".into()));
        assert!(case.is_right && case.when[0].starts_with("guard.health is over 7"), "{case:?}");

        let explanation = Engine::simulated(understudy)
            .unwrap()
            .explain(&Untyped::from_value(&ask(80, 5)))
            .unwrap();
        assert_adds_up(&explanation);
        assert_eq!(explanation.because["tactic"][0].feature, r#"the correction "at 80""#);
    }
}

#[test]
fn where_no_correction_applies_a_corrected_script_is_the_script() {
    let engine = Engine::simulated(corrected(None, &[marked(80, 5, "flee")], 2000).0).unwrap();
    let by = |health| engine.decide(Untyped::from_value(&ask(health, 5))).by;
    assert_eq!([by(80), by(50)], [By::Understudy, By::Floor]);
}

#[test]
fn cases_that_are_close_and_disagree_all_hold_and_the_last_word_on_an_ask_counts() {
    let cases = [
        marked(80, 5, "fight"),
        marked(81, 5, "fight"),
        marked(80, 6, "fight"),
        marked(80, 5, "flee"),
    ];
    let (understudy, report) = corrected(None, &cases, 2000);
    assert_eq!(picks(&understudy, [(80, 5), (81, 5), (80, 6)]), ["flee", "fight", "fight"]);
    assert!(report.cases.len() == 3 && report.cases.iter().all(|case| case.is_right));

    let (again, _) = corrected(Some(&understudy), &[marked(10, 1, "fight")], 2000);
    assert_eq!(picks(&again, [(80, 5), (10, 1)]), ["flee", "fight"]);
    let (undone, _) = corrected(Some(&again), &[marked(80, 5, "fight")], 2000);
    assert_eq!(picks(&undone, [(80, 5), (10, 1)]), ["fight", "fight"]);
}

#[test]
fn with_no_history_a_correction_covers_only_its_own_ask() {
    let (understudy, _) = corrected(None, &[marked(80, 5, "flee")], 0);
    assert_eq!(picks(&understudy, [(80, 5), (80, 6), (81, 5)]), ["flee", "fight", "fight"]);
}

#[test]
fn one_case_among_a_models_answers_holds_though_every_neighbour_says_otherwise() {
    let answered = |n: u64| {
        let mut row = ask(n * 37 % 100, n * 11 % 23);
        row["answers"] =
            json!({"tactic": {"probabilities": {row["floor"]["tactic"].as_str().unwrap(): 1}}});
        row["model"] = "clef".into();
        row
    };
    let understudy = lessons((0..3000).map(answered).chain([marked(80, 40, "flee")]))
        .train(0, |_| {})
        .unwrap()
        .0;
    assert_eq!(picks(&understudy, [(80, 40), (60, 3)]), ["flee", "fight"]);
}

#[test]
fn a_later_run_of_corrections_never_overrules_an_earlier_case() {
    let (first, _) = corrected(None, &[marked(80, 5, "flee")], 2000);
    let (second, _) = corrected(Some(&first), &[marked(80, 6, "fight")], 2000);
    assert_eq!(picks(&second, [(80, 5), (80, 6)]), ["flee", "fight"]);
}

#[test]
fn a_case_that_gives_its_reason_reaches_wherever_that_holds() {
    let mut case = marked(80, 22, "flee");
    case["because"] = json!(["weather"]);
    let (understudy, report) = corrected(None, &[case.clone()], 2000);
    assert_eq!(report.cases[0].when, ["weather is over 20.5"]);
    assert_eq!(picks(&understudy, [(45, 22), (99, 21), (80, 10)]), ["flee", "flee", "fight"]);

    let refusal = |case: &Value| Config::shipped().lessons().add(case).unwrap_err().to_string();
    case["because"] = json!(["guard.weapon"]);
    assert!(refusal(&case).starts_with("because: \"guard.weapon\" is in neither"));
    case["expected"] = case["expect"].take();
    assert!(refusal(&case).starts_with("expected: is not a field"));
}
