//! The scenario service: a scope, three middlewares and the extractors.

use std::panic::AssertUnwindSafe;

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::error::ErrorInternalServerError;
use actix_web::http::header::{HeaderName, AUTHORIZATION};
use actix_web::middleware::{from_fn, Next};
use actix_web::{web, HttpResponse, Result};
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
struct Order {
    customer: String,
    #[expect(dead_code, reason = "it is bound, as a real order's would be")]
    note: String,
    lines: Vec<Line>,
}

#[derive(Deserialize)]
struct Line {
    sku: String,
    quantity: i64,
    price: i64,
}

impl Order {
    fn is_valid(&self) -> bool {
        !self.customer.is_empty() && !self.lines.is_empty() && self.lines.iter().all(Line::is_valid)
    }
}

impl Line {
    fn is_valid(&self) -> bool {
        !self.sku.is_empty() && (1..=100).contains(&self.quantity) && self.price >= 1
    }
}

#[derive(Deserialize)]
struct Pricing {
    currency: String,
}

#[derive(Serialize)]
struct Receipt {
    shop: String,
    currency: String,
    customer: String,
    lines: usize,
    total: i64,
}

async fn place_order(
    shop: web::Path<String>,
    web::Query(pricing): web::Query<Pricing>,
    web::Json(order): web::Json<Order>,
) -> HttpResponse {
    if !order.is_valid() {
        return HttpResponse::UnprocessableEntity().finish();
    }
    HttpResponse::Created().json(Receipt {
        shop: shop.into_inner(),
        currency: pricing.currency,
        customer: order.customer,
        lines: order.lines.len(),
        total: order.lines.iter().map(|l| l.quantity * l.price).sum(),
    })
}

async fn fail() -> &'static str {
    panic!("on purpose")
}

pub async fn recover(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> Result<ServiceResponse<impl MessageBody>> {
    let outcome = AssertUnwindSafe(next.call(request)).catch_unwind().await;
    outcome.unwrap_or_else(|_| Err(ErrorInternalServerError("recovered")))
}

pub async fn copy_request_id(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> Result<ServiceResponse<impl MessageBody>> {
    let name = const { HeaderName::from_static("x-request-id") };
    let id = request.headers().get(&name).cloned();
    let mut response = next.call(request).await?;
    if let Some(id) = id {
        response.headers_mut().insert(name, id);
    }
    Ok(response)
}

async fn authorize(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> Result<ServiceResponse<impl MessageBody>> {
    Ok(match request.headers().get(AUTHORIZATION) {
        Some(token) if token == "Bearer routebench-token" => {
            next.call(request).await?.map_into_left_body()
        }
        _ => request
            .into_response(HttpResponse::Unauthorized())
            .map_into_right_body(),
    })
}

pub fn routes(app: &mut web::ServiceConfig) {
    let mut group = web::scope("/api/v1");
    for resource in ["customers", "invoices", "products", "refunds", "reviews"] {
        let name = move || async move { resource };
        let (all, one) = (format!("/{resource}"), format!("/{resource}/{{id}}"));
        group = group
            .service(web::resource(all).get(name).post(name))
            .service(web::resource(one).get(name).delete(name));
    }
    let group = group
        .service(web::resource("/panic").get(fail))
        .service(web::resource("/shops/{shop}/orders").post(place_order));
    app.service(group.wrap(from_fn(authorize)));
    for path in ["/health", "/api/v1/status", "/api/v10/status"] {
        app.service(web::resource(path).get(|| async { "ok" }));
    }
}
