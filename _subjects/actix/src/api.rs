//! The scenario api: the table in ROUTES.

use std::collections::HashMap;
use std::error::Error;
use std::{env, fs, panic};

use actix_web::dev::ResourceDef;
use actix_web::web;
use serde::Deserialize;

/// web::Path gives names only as it would to a struct's fields, so a String cannot be the key.
#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(field_identifier)]
enum Name {
    Any(String),
}

#[derive(Deserialize)]
pub struct Entry {
    method: String,
    path: String,
    params: Vec<Name>,
}

pub fn table() -> Result<&'static [Entry], Box<dyn Error>> {
    let table: Vec<Entry> = serde_json::from_slice(&fs::read(env::var("ROUTES")?)?)?;
    Ok(table.leak())
}

/// Actix refuses a path by a panic in a worker. This names every such path.
pub fn name_refused(table: &[Entry]) {
    panic::set_hook(Box::new(|_| {}));
    for (index, entry) in table.iter().enumerate() {
        if let Err(cause) = panic::catch_unwind(|| ResourceDef::new(&entry.path)) {
            let reason = cause.downcast_ref::<String>().map_or("", String::as_str);
            println!("refused {index}: {}", reason.replace('\n', " "));
        }
    }
}

pub fn routes(app: &mut web::ServiceConfig, table: &'static [Entry]) {
    for (index, entry) in table.iter().enumerate() {
        let route = match entry.method.as_str() {
            "ANY" => web::route(),
            method => web::method(method.parse().expect("a method is a token")),
        };
        let handler = move |values: web::Path<HashMap<Name, String>>| async move {
            let mut text = index.to_string();
            for name in &entry.params {
                text.push(' ');
                text.push_str(values.get(name).map_or("", String::as_str));
            }
            text
        };
        app.route(&entry.path, route.to(handler));
    }
}
