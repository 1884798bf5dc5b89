//! The page's files, from inside the program, and its QR codes.

use axum::{
    Router,
    extract::Query,
    http::{
        HeaderMap, HeaderName, StatusCode,
        header::{
            ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY,
            CONTENT_TYPE, HOST, REFERRER_POLICY, VARY, X_CONTENT_TYPE_OPTIONS,
        },
    },
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::get,
};
use qrcode::{EcLevel, QrCode, render::svg};
use serde::Deserialize;

use crate::form;

struct File {
    name: &'static str,
    plain: &'static [u8],
    gzipped: &'static [u8],
}

/// All that is in `page/`, as `build.rs` lists it.
static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

const SVG: &str = "image/svg+xml";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; connect-src 'self'";
const HEADERS: [(HeaderName, &str); 3] = [
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "same-origin"),
    // So that an upgrade never leaves a browser with the files of two releases.
    (CACHE_CONTROL, "no-cache"),
];
/// Enough for the longest address with the longest room's name.
const MAX_LINK_BYTES: usize = 512;

pub fn routes() -> Router {
    let mut routes = Router::new()
        .route("/choices.json", get(form::describe))
        .route("/qr.svg", get(qr_code));
    for file in FILES {
        let path = match file.name {
            "index.html" => "/".to_owned(),
            name => format!("/{name}"),
        };
        routes = routes.route(
            &path,
            get(async |request: HeaderMap| file.respond(&request)),
        );
    }
    let add_headers = async |request: HeaderMap, response: Response| {
        (
            HEADERS,
            [(CONTENT_SECURITY_POLICY, policy(&request))],
            response,
        )
    };
    routes.layer(map_response(add_headers))
}

/// Before Safari 16, `'self'` does not cover a WebSocket, so the page's own host is spelled out.
fn policy(request: &HeaderMap) -> String {
    let host = request.get("x-forwarded-host").or(request.get(HOST));
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b".-:".contains(byte);
    match host.and_then(|host| host.to_str().ok()) {
        Some(host) if host.as_bytes().iter().all(is_plain) => {
            format!("{POLICY} ws://{host} wss://{host}")
        }
        // A policy has no way to name an IPv6 address.
        _ => format!("{POLICY} ws: wss:"),
    }
}

impl File {
    fn respond(&self, request: &HeaderMap) -> Response {
        let content_type = match self.name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            _ => SVG,
        };
        let headers = [(CONTENT_TYPE, content_type), (VARY, "accept-encoding")];
        let accepted = request
            .get(ACCEPT_ENCODING)
            .and_then(|value| value.to_str().ok());
        if accepted.is_some_and(|encodings| encodings.contains("gzip")) {
            (headers, [(CONTENT_ENCODING, "gzip")], self.gzipped).into_response()
        } else {
            (headers, self.plain).into_response()
        }
    }
}

#[derive(Deserialize)]
struct QrRequest {
    link: String,
}

/// Only the browser knows by which address it came, so it says what to encode.
async fn qr_code(
    Query(QrRequest { link }): Query<QrRequest>,
) -> Result<impl IntoResponse, StatusCode> {
    if link.len() > MAX_LINK_BYTES {
        return Err(StatusCode::URI_TOO_LONG);
    }
    let code = QrCode::with_error_correction_level(link, EcLevel::M)
        .map_err(|_| StatusCode::BAD_REQUEST)?;
    // One unit to a module makes the shortest text, and the page scales it.
    let picture = code.render::<svg::Color>().module_dimensions(1, 1).build();
    Ok(([(CONTENT_TYPE, SVG)], picture))
}
