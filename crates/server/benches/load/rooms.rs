//! Many rooms that each ask every 6 s, beside as many sockets on a bare echo.

use std::time::{Duration, Instant};

use futures_util::future::try_join_all;
use futures_util::{SinkExt, StreamExt};
use playcall::{Value, json};
use tokio::time::{interval, sleep};
use tokio_tungstenite::tungstenite::Message;

use crate::subject::Subject;
use crate::{Outcome, request};

const ASKS_EACH: u32 = 5;
const ASK_EVERY: Duration = Duration::from_secs(6);
const PINGS_AN_ASK: u32 = 3;

pub async fn measure(provider: &str) -> Outcome {
    for (name, path, rooms) in [
        ("a bare echo", "echo", 2000),
        ("rooms", "rooms/bench", 200),
        ("rooms", "rooms/bench", 2000),
    ] {
        let subject = Subject::start(provider)?;
        let hosts = (0..rooms).map(|room| {
            host(format!("ws://{}/{path}/{room}", subject.address), ASK_EVERY * room / rooms)
        });
        let at_the_peak = async {
            sleep(ASK_EVERY * (ASKS_EACH - 1)).await;
            subject.get("/report").await
        };
        let (times, report) = tokio::try_join!(try_join_all(hosts), at_the_peak)?;
        let mut times = times.concat();
        times.sort();
        println!(
            "{name}, {rooms} sockets: {} of {} asks answered, p50 {:.0?}, p99 {:.0?}; {report}",
            times.len(),
            rooms * ASKS_EACH,
            times[times.len() / 2],
            times[times.len() * 99 / 100],
        );
    }
    Ok(())
}

/// The time of each ask that was answered.
async fn host(url: String, joins_after: Duration) -> Outcome<Vec<Duration>> {
    sleep(joins_after).await;
    let (mut socket, _) = tokio_tungstenite::connect_async_with_config(url, None, true).await?;
    socket.send(Message::text(json!({"t": "hello", "canHost": true}).to_string())).await?;
    let (mut times, mut beats) = (Vec::new(), interval(ASK_EVERY / PINGS_AN_ASK));
    for beat in 0..ASKS_EACH * PINGS_AN_ASK {
        beats.tick().await;
        socket.send(Message::text(json!({"t": "ping"}).to_string())).await?;
        if beat % PINGS_AN_ASK == 0 {
            let (mut ask, started) = (request(beat.into()), Instant::now());
            (ask["t"], ask["n"]) = ("decide".into(), "d".into());
            socket.send(Message::text(ask.to_string())).await?;
            let mut reply = Value::Null;
            while reply["n"] != "d" {
                reply =
                    serde_json::from_slice(&socket.next().await.ok_or("hung up")??.into_data())?;
            }
            times.extend((reply["ok"] != false).then(|| started.elapsed()));
        }
    }
    Ok(times)
}
