//! Actix Web, with no middleware.

mod api;

use std::env;
use std::error::Error;
use std::io;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::time::Duration;

use actix_web::http::KeepAlive;
use actix_web::{rt, web, App, HttpServer};
use serde::Serialize;

#[derive(Serialize)]
struct Greeting {
    message: String,
}

async fn hello() -> &'static str {
    "Hello World"
}

async fn greet(name: web::Path<String>) -> web::Json<Greeting> {
    web::Json(Greeting {
        message: format!("Olá {name}!!!"),
    })
}

async fn wait(delay: Duration) -> &'static str {
    if !delay.is_zero() {
        rt::time::sleep(delay).await;
    }
    hello().await
}

fn main() -> Result<(), Box<dyn Error>> {
    let scenario = env::var("SCENARIO")?;
    let delay = Duration::from_millis(env::var("DELAY_MS")?.parse()?);
    let table = match scenario.as_str() {
        "api" => api::table()?,
        _ => &[],
    };
    let server = HttpServer::new(move || match scenario.as_str() {
        "json" => App::new().route("/{name}", web::get().to(greet)),
        "delay" => App::new().route("/rest/hello", web::get().to(move || wait(delay))),
        "api" => App::new().configure(|app| api::routes(app, table)),
        _ => App::new().route("/", web::get().to(hello)),
    })
    .workers(env::var("WORKERS")?.parse()?)
    .backlog(65535)
    .tcp_nodelay(true)
    .keep_alive(KeepAlive::Os)
    .client_request_timeout(Duration::ZERO)
    // Its own handler of SIGTERM would wait for every open connection.
    .disable_signals()
    .bind((env::var("HOST")?, env::var("PORT")?.parse()?))?;
    let run = AssertUnwindSafe(|| rt::System::new().block_on(async { server.run().await }));
    let outcome = catch_unwind(run).unwrap_or_else(|_| Err(io::Error::other("a worker panicked")));
    Ok(outcome.inspect_err(|_| api::name_refused(table))?)
}
