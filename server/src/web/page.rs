//! The page, from inside the program, and the two things that it asks the server to work out.

use axum::{
    Json, Router,
    extract::Query,
    http::{
        HeaderName, StatusCode,
        header::{
            CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY,
            X_CONTENT_TYPE_OPTIONS,
        },
    },
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::get,
};
use bytes::Bytes;
use qrcode::{EcLevel, QrCode, render::svg};
use serde::Deserialize;
use serde_json::{Value, json};
use snake_protocol::{Map, Mode, limits::CELLS_PER_SEAT};

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        [$((concat!("/", $name), include_str!(concat!("../../web/", $name)))),*]
    };
}

const INDEX: &str = include_str!("../../web/index.html");
const FILES: &[(&str, &str)] = &embed![
    "banner.js",
    "board.js",
    "camera.js",
    "connection.js",
    "controls.js",
    "dom.js",
    "geometry.js",
    "home.js",
    "icon.svg",
    "invitation.js",
    "link.js",
    "lobby.js",
    "main.js",
    "menu.js",
    "motion.js",
    "narration.js",
    "news.js",
    "paint.js",
    "prediction.js",
    "protocol.js",
    "room.js",
    "settings.js",
    "snapshot.js",
    "standings.js",
    "storage.js",
    "style.css",
    "wire.js",
];

const SVG: &str = "image/svg+xml";
const HEADERS: [(HeaderName, &str); 4] = [
    (
        CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "same-origin"),
    // So that an upgrade never leaves a browser with the files of two releases.
    (CACHE_CONTROL, "no-cache"),
];
/// Enough for the longest address with the longest room's name.
const MAX_LINK_BYTES: usize = 512;

pub fn routes() -> Router {
    let mut routes = Router::new()
        .route(
            "/",
            get(([(CONTENT_TYPE, "text/html; charset=utf-8")], INDEX)),
        )
        .route("/choices.json", get(choices))
        .route("/qr.svg", get(qr_code));
    for &(path, text) in FILES {
        let (content_type, body) = match path.rsplit('.').next() {
            Some("js") => ("text/javascript; charset=utf-8", without_comments(text)),
            Some("css") => ("text/css; charset=utf-8", without_comments(text)),
            _ => (SVG, text.to_owned()),
        };
        routes = routes.route(
            path,
            get(([(CONTENT_TYPE, content_type)], Bytes::from(body))),
        );
    }
    routes.layer(map_response(async |response: Response| (HEADERS, response)))
}

/// Type annotations are a fifth of the scripts. Indentation goes, and lines that hold nothing but a
/// comment are left blank, so that line numbers stay true.
fn without_comments(script: &str) -> String {
    let mut code = String::new();
    let mut is_in_comment = false;
    for line in script.lines() {
        let text = line.trim();
        let has_code_after = text
            .split_once("*/")
            .is_some_and(|(_, rest)| !rest.is_empty());
        is_in_comment |= text.starts_with("/*") && !has_code_after;
        if !is_in_comment && !text.starts_with("//") {
            code += text;
        }
        is_in_comment &= !text.ends_with("*/");
        code.push('\n');
    }
    code
}

/// What a form can offer, so that a new mode or map needs no change to the page.
async fn choices() -> Json<Value> {
    let describe_mode = |mode: &Mode| json!({"name": mode, "isTimed": mode.has_timed_rounds(), "allowsWrap": mode.allows_wrap()});
    let describe_map = |map: &Map| {
        let size = map.layout()?.size;
        Some(json!({"name": map, "size": {"rows": size.rows(), "cols": size.cols()}}))
    };
    Json(json!({
        "modes": Mode::all().iter().map(describe_mode).collect::<Value>(),
        "cellsPerSeat": CELLS_PER_SEAT,
        "maps": Map::built_in().iter().filter_map(describe_map).collect::<Value>(),
    }))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_without_code_are_blanked() {
        let script = "// a\n/**\n * b\n */\nf(1\n  * 2);\n/** c */\n/** d */ (e) /* f */\n";
        assert_eq!(
            without_comments(script),
            "\n\n\n\nf(1\n* 2);\n\n/** d */ (e) /* f */\n"
        );
    }
}
