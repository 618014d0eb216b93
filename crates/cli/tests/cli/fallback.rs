use playcall::json;
use playcall::mock::Mock;

use crate::mock::mock;
use crate::support::*;

fn with_spare(main: &Mock, spare: &Mock, guards: &str) -> Desk {
    let spare = format!("[providers.spare]\nkind = 'system-one'\nbase_url = '{}'", spare.url());
    Desk::using(
        "typesafe",
        &main.url(),
        &format!("fallback = 'spare'\n{spare}\n[guards]\n{guards}"),
    )
}

#[test]
fn a_spent_dead_hung_or_senseless_provider_drops_to_its_fallback() {
    let cases = [
        (json!({}), "usd_per_day = 0", "guard usd_per_day"),
        (json!({"status": 402}), "", "out of credit"),
        (json!({"status": 429, "retry_after": 1}), "", "status 429"),
        (json!({"status": 503}), "", "status 503"),
        (json!({"fault": "hang"}), "", "did not answer in time"),
        (json!({"fault": "nonsense"}), "", "no usable answer"),
    ];
    for (script, guards, cause) in cases {
        let (main, spare) = (mock(script), mock(json!({})));
        let desk = with_spare(&main, &spare, guards);
        let result =
            &desk.write("one.json", REQUEST).run("ask one.json --json --deadline-ms 6000").lines()
                [0];
        assert!(
            result["by"] == "local" && result["message"].as_str().unwrap().contains(cause),
            "{result}"
        );
        assert_eq!(desk.last_record()["provider"], "spare");
    }
}

#[test]
fn when_both_fail_the_floor_gives_the_first_reason_and_both_messages() {
    let (main, spare) = (mock(json!({"status": 402})), mock(json!({"status": 404})));
    let result = &with_spare(&main, &spare, "").ask(REQUEST)[0];
    assert_says(result, "budget", "main: ");
    assert_says(result, "budget", "; then spare: ");
}

#[test]
fn a_dead_hosted_model_drops_to_the_embedded_one_but_probe_still_fails() {
    let desk = Desk::using("typesafe", &dead_server(), "fallback = 'embedded'");
    assert_eq!(desk.ask(REQUEST)[0]["by"], "local");
    assert_eq!(desk.run("probe").code, 1);
}
