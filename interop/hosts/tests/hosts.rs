use playcall_hosts_scenario::{EXPECTED, HostKind, play};

#[test]
fn every_host_gives_the_same_picks_and_records() {
    for host in [HostKind::Native, HostKind::Pumped, HostKind::Simulated] {
        let played = play(host);
        let kept = format!("{}/{host:?}.txt", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&kept, &played).unwrap();
        assert!(played == EXPECTED, "{kept} differs from expected.txt");
    }
}
