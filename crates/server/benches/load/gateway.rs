//! The gateway's time and rate, beside calling the provider directly and through LiteLLM's proxy.

use std::time::{Duration, Instant};

use futures_util::future::try_join_all;

use crate::litellm::LiteLlm;
use crate::subject::Subject;
use crate::{Outcome, request};

const SPELL: Duration = Duration::from_secs(5);
const CONNECTIONS: u64 = 32;

pub async fn measure(provider: &str, subject: &Subject) -> Outcome {
    let gateway = format!("http://{}", subject.address);
    // LiteLLM demands a key. The others are sent it too, so that the requests are the same.
    let key = format!("sk-{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>());
    let (peer, mut rates) = (LiteLlm::start(provider, &key).await?, Vec::new());
    for (name, root) in [
        ("the provider alone", provider),
        ("through the gateway", &gateway),
        ("through LiteLLM", &peer.url),
    ] {
        let url = format!("{root}/v1/systemone");
        let (alone, crowded) = (load(&url, &key, 1).await?, load(&url, &key, CONNECTIONS).await?);
        println!(
            "{name}: p50 {:.0?} and p99 {:.0?} on one connection; {:.0} a second on {CONNECTIONS}",
            alone[alone.len() / 2],
            alone[alone.len() * 99 / 100],
            crowded.len() as f64 / SPELL.as_secs_f64(),
        );
        rates.push(crowded.len() as f64);
    }
    println!("the gateway has {:.1} times LiteLLM's rate", rates[1] / rates[2]);
    println!("the server then: {}", subject.get("/report").await?);
    Ok(())
}

/// Each round trip's time, sorted. No two requests are alike, so none shares another's call.
async fn load(url: &str, key: &str, connections: u64) -> Outcome<Vec<Duration>> {
    let (client, ends) = (&reqwest::Client::builder().no_proxy().build()?, Instant::now() + SPELL);
    let caller = async |first| -> Outcome<_> {
        let mut times = Vec::new();
        while Instant::now() < ends {
            let turn = first + connections * times.len() as u64;
            let call = client.post(url).bearer_auth(key).json(&request(turn));
            let started = Instant::now();
            call.send().await?.error_for_status()?.bytes().await?;
            times.push(started.elapsed());
        }
        Ok(times)
    };
    let mut times = try_join_all((0..connections).map(caller)).await?.concat();
    times.sort();
    Ok(times)
}
