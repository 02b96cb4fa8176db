//! axum on Tokio, with no middleware.

mod api;

use std::env;
use std::error::Error;
use std::net::SocketAddr;
use std::time::Duration;

use axum::extract::{Path, State};
use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Json, Router};
use serde::Serialize;
use tokio::net::TcpSocket;

#[derive(Serialize)]
struct Greeting {
    message: String,
}

async fn hello() -> &'static str {
    "Hello World"
}

async fn greet(Path(name): Path<String>) -> Json<Greeting> {
    let message = format!("Olá {name}!!!");
    Json(Greeting { message })
}

async fn wait(State(delay): State<Duration>) -> &'static str {
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    hello().await
}

async fn serve(address: SocketAddr, app: Router) -> std::io::Result<()> {
    // TcpListener::bind would fix the backlog at 128.
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    let listener = socket.listen(65535)?.tap_io(|stream| {
        let _ = stream.set_nodelay(true);
    });
    // Given the router itself, axum::serve would copy every route for each connection.
    axum::serve(listener, app.into_make_service()).await
}

fn main() -> Result<(), Box<dyn Error>> {
    let address = SocketAddr::new(env::var("HOST")?.parse()?, env::var("PORT")?.parse()?);
    let app = match env::var("SCENARIO")?.as_str() {
        "json" => Router::new().route("/{name}", get(greet)),
        "delay" => Router::new()
            .route("/rest/hello", get(wait))
            .with_state(Duration::from_millis(env::var("DELAY_MS")?.parse()?)),
        "api" => api::router()?,
        _ => Router::new().route("/", get(hello)),
    };
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(env::var("WORKERS")?.parse()?)
        .enable_all()
        .build()?;
    Ok(runtime.block_on(serve(address, app))?)
}
