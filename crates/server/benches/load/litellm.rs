//! LiteLLM's proxy before the same provider, with no database. `litellm` must be on the PATH.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use playcall::json;
use tempfile::TempDir;

use crate::Outcome;

pub struct LiteLlm {
    pub url: String,
    child: Child,
    _folder: TempDir,
}

impl LiteLlm {
    pub async fn start(provider: &str, key: &str) -> Outcome<Self> {
        let (folder, port) =
            (tempfile::tempdir()?, TcpListener::bind("127.0.0.1:0")?.local_addr()?.port());
        let vendor =
            json!({"model": "typesafe/jev-latest", "api_base": provider, "api_key": "any"});
        let config = json!({
            "model_list": [{"model_name": "jev-latest", "litellm_params": vendor}],
            "litellm_settings": {"telemetry": false},
        });
        std::fs::write(folder.path().join("config.yaml"), config.to_string())?;
        let child = Command::new("litellm")
            .args([
                "--config",
                "config.yaml",
                "--host",
                "127.0.0.1",
                "--telemetry",
                "False",
                "--port",
                &port.to_string(),
            ])
            .envs([
                ("LITELLM_LOCAL_MODEL_COST_MAP", "True"),
                ("LITELLM_MASTER_KEY", key),
                ("LITELLM_LOG", "ERROR"),
                ("NO_PROXY", "127.0.0.1"),
            ])
            .current_dir(folder.path())
            .stdout(Stdio::null())
            .spawn()
            .map_err(|cause| format!("cannot run litellm: {cause}"))?;
        let mut proxy = Self { url: format!("http://127.0.0.1:{port}"), child, _folder: folder };
        while tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_err() {
            proxy
                .child
                .try_wait()?
                .map_or(Ok(()), |status| Err(format!("litellm quit: {status}")))?;
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        Ok(proxy)
    }
}

impl Drop for LiteLlm {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
