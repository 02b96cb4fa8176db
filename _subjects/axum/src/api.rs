//! The scenario api: the table in ROUTES.

use std::collections::HashMap;
use std::error::Error;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::{env, fs};

use axum::extract::Path;
use axum::http::Method;
use axum::routing::{any, on, MethodFilter};
use axum::Router;
use serde::Deserialize;

#[derive(Deserialize)]
struct Entry {
    method: String,
    path: String,
    params: Vec<String>,
}

fn add(router: Router, (index, entry): (usize, &'static Entry)) -> Router {
    let handler = move |Path(values): Path<HashMap<String, String>>| async move {
        let mut text = index.to_string();
        for name in &entry.params {
            text.push(' ');
            text.push_str(values.get(name).map_or("", String::as_str));
        }
        text
    };
    if entry.method == "ANY" {
        return router.route(&entry.path, any(handler));
    }
    let method: Method = entry.method.parse().expect("a method is a token");
    let filter = MethodFilter::try_from(method).unwrap_or_else(|cause| panic!("{cause}"));
    router.route(&entry.path, on(filter, handler))
}

pub fn router() -> Result<Router, Box<dyn Error>> {
    let table: Vec<Entry> = serde_json::from_slice(&fs::read(env::var("ROUTES")?)?)?;
    let table: &[Entry] = table.leak();
    if let Ok(router) = catch_unwind(|| table.iter().enumerate().fold(Router::new(), add)) {
        return Ok(router);
    }
    // axum refuses by a panic, which takes the router with it, so each route is tried on a copy.
    std::panic::set_hook(Box::new(|_| {}));
    let mut router = Router::new();
    for (index, entry) in table.iter().enumerate() {
        match catch_unwind(AssertUnwindSafe(|| add(router.clone(), (index, entry)))) {
            Ok(larger) => router = larger,
            Err(cause) => {
                let reason = cause.downcast_ref::<String>().map_or("", String::as_str);
                println!("refused {index}: {reason}");
            }
        }
    }
    Err("axum refuses the table".into())
}
