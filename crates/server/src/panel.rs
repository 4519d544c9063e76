//! Serves the panel's files, which the build script has made. They hold no data, so they need no key.

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use crate::problem::Refusal;

static FILES: Dir = include_dir!("$PANEL_FILES");

/// No inline script or style, nothing from elsewhere, and no string that becomes markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
/// The names in it change with the contents.
const ASSETS: &str = "assets/";

/// A path that is no file is a view, which the page's own router draws.
pub async fn serve(method: Method, uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    // MCP clients ask for `.well-known/` to learn how to sign in, and must not get a page.
    let is_view = !path.starts_with('.') && !path.starts_with(ASSETS);
    if !matches!(method, Method::GET | Method::HEAD) || !is_view && !FILES.contains(path) {
        return crate::rest::not_found().await.into_response();
    }
    let Some(file) = FILES.get_file(path).or(FILES.get_file("index.html")) else {
        let advice = "this build leaves the panel out; one with the feature `panel` has it, and needs Node.js";
        return Refusal::new(StatusCode::NOT_FOUND, advice).into_response();
    };
    let media_type = mime_guess::from_path(file.path()).first_or_octet_stream();
    let headers = [
        (header::CONTENT_TYPE, media_type.as_ref()),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (
            header::CACHE_CONTROL,
            if file.path().starts_with(ASSETS) { "max-age=31536000, immutable" } else { "no-cache" },
        ),
    ];
    (headers, file.contents()).into_response()
}
