use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router, middleware};
use playcall::hosting::ServerKeys;
use playcall::{Builder, Config, Engine, Error, Status, Use, Value, json};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::games::Games;
use crate::gateway::Gateway;
use crate::http::{self, Access, Address, Refusal};
use crate::office::{Controls, Journal};
use crate::passes::Passes;
use crate::rooms::{Connection, Rooms};
use crate::viewer::Viewer;
use crate::{Settings, gateway, office, pages, rooms, viewer};

/// How long requests in flight get to finish once the server is told to stop.
const LAST_CALL: Duration = Duration::from_secs(5);

/// A server. Clones share it. When the last is dropped, history and the ledger are written out.
#[derive(Clone)]
pub struct Server(Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) engine: Engine,
    pub(crate) config: Config,
    pub(crate) access: Access,
    pub(crate) games: Games,
    pub(crate) rooms: Rooms,
    pub(crate) gateway: Gateway,
    pub(crate) passes: Passes,
    pub(crate) viewer: Viewer,
    pub(crate) journal: Arc<Journal>,
    pub(crate) controls: watch::Sender<Controls>,
    pub(crate) started: Instant,
    pub(crate) stopping: CancellationToken,
    /// Connections and sockets, which get time to say goodbye.
    pub(crate) tasks: TaskTracker,
    listen: SocketAddr,
}

pub(crate) type App = State<Arc<Shared>>;

impl Shared {
    pub(crate) fn keys(&self) -> &ServerKeys {
        self.config.server()
    }
}

impl Server {
    /// Reads the games' files and starts the engine. It listens nowhere yet.
    pub fn new(engine: Builder, settings: Settings) -> Result<Self, Error> {
        let config = engine.config().clone();
        let listen = settings.listen.unwrap_or(config.server().listen);

        let games = Games::load(&config, &settings.games, |problem| tracing::warn!("{problem}"))
            .map_err(Error::Config)?;
        let viewer = Viewer::new(settings.inspection.clone(), &config);
        let access = Access::new(settings, listen, config.server()).map_err(Error::Config)?;
        let journal = Arc::<Journal>::default();
        let watcher = journal.clone();
        let engine = engine.switchable().watch(move |record| watcher.note(record)).build()?;
        Ok(Self(Arc::new(Shared {
            gateway: Gateway::new(&engine, &config, access.client_count()),
            rooms: Rooms::new(config.server()),
            passes: Passes::of(&config),
            controls: watch::Sender::default(),
            started: Instant::now(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            engine,
            config,
            access,
            games,
            viewer,
            journal,
            listen,
        })))
    }

    /// Finds what [`new`](Self::new) would refuse in a config's games.
    pub fn check(config: &Config) -> Result<(), Error> {
        Games::load(config, &[], |_| {}).map(drop).map_err(Error::Config)
    }

    /// The engine that all its rooms share.
    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    /// Has another provider serve a use, as the office's Brains do; with `None`, the configured
    /// one.
    pub fn set_provider(&self, used_for: Use, name: Option<&str>) -> Result<(), Error> {
        self.0.set_provider(used_for, name)
    }

    /// Gives a scope of your own the providers that the rooms have now.
    pub fn steer(&self, scope: &Engine) {
        self.0.controls.borrow().steer(scope);
    }

    /// The address to bind a listener to.
    pub fn address(&self) -> SocketAddr {
        self.0.listen
    }

    /// The path of the office, with the owner's token if the server made that itself.
    pub fn office_path(&self) -> String {
        self.path_with_token("/office")
    }

    /// The same for the page of [`inspector_router`](Self::inspector_router).
    pub fn inspector_path(&self) -> String {
        self.path_with_token("/")
    }

    fn path_with_token(&self, path: &str) -> String {
        let token = self.0.access.made_token.as_ref();
        format!("{path}{}", token.map_or(String::new(), |token| format!("?token={token}")))
    }

    /// Every route. Run it with [`serve`](Self::serve), or with axum's connect info.
    pub fn router(&self) -> Router {
        let routes = Router::new().route("/healthz", get(health));
        self.guarded(
            routes.merge(rooms::routes()).merge(gateway::routes()).merge(office::routes(&self.0)),
        )
    }

    /// The inspector alone, with no rooms, gateway or office. `playcall inspect` serves this.
    pub fn inspector_router(&self) -> Router {
        self.guarded(pages::routes("/", pages::INSPECTOR).merge(viewer::routes(&self.0)))
    }

    fn guarded(&self, routes: Router<Arc<Shared>>) -> Router {
        routes
            .fallback(async || Refusal::not_found("there is no such route"))
            .layer(middleware::from_fn_with_state(self.0.clone(), http::keep_out_other_sites))
            .with_state(self.0.clone())
    }

    /// A client in this process, as if from `address`. It speaks the same frames as a socket.
    /// `room` may end in `?server=NAME`. Call it inside a tokio runtime.
    pub fn connect(&self, game: &str, room: &str, address: IpAddr) -> Result<Connection, Refusal> {
        let (room, server) =
            room.split_once("?server=").map_or((room, None), |(room, name)| (room, Some(name)));
        Connection::open(&self.0, self.0.games.find(game)?, server, room, Address::of(address))
    }

    /// Serves `router` until `stop` completes. It then says goodbye to every socket, lets requests
    /// in flight finish, and waits for history and the ledger.
    pub async fn serve(
        self,
        listener: TcpListener,
        router: Router,
        stop: impl Future<Output = ()>,
    ) {
        let shared = self.0;
        tokio::select! {
            () = http::accept(&shared, listener, router) => {}
            () = shared.games.keep_fresh() => {}
            () = stop => {}
        }
        shared.stopping.cancel();
        shared.tasks.close();
        _ = tokio::time::timeout(LAST_CALL, shared.tasks.wait()).await;
        shared.rooms.close();
        _ = tokio::task::spawn_blocking(move || shared.engine.flush()).await;
    }
}

async fn health(State(shared): App) -> Json<Value> {
    let model = match shared.engine.status() {
        Status::Ready => "ready",
        status if status.is_starting() => "loading",
        _ => "none",
    };
    let mut health = json!({"ok": true, "model": model});
    // Anyone may ask, so the cause is left to the log and the office.
    if shared.engine.ledger_outage().is_some() {
        health["ledger"] = "down".into();
    }
    Json(health)
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("address", &self.address()).finish_non_exhaustive()
    }
}
