//! HTTP. An answer is a stream of JSON lines: progress, then a result or an error. When the page drops a request
//! the stream closes, which the sampler notices at its next batch; that is all there is to cancelling.

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{Semaphore, mpsc};

use super::call::Call;
use super::gate::Gate;
use super::{Session, api, assets};
use crate::{Error, Result};

/// Room for a large design file; all other requests are far smaller.
const MOST_BYTES: usize = 256 << 10;
const MOST_AT_ONCE: usize = 32;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
                      media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Server {
    session: Session,
    gate: Gate,
    /// A long analysis fills every thread of its pool, so redrawing has a pool of its own.
    quick: ThreadPool,
    slow: ThreadPool,
    places: Arc<Semaphore>,
}

/// Tells `announce` the page's address, and serves it until the process ends.
pub(crate) fn serve(session: Session, listener: TcpListener, announce: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let pool = || {
        ThreadPoolBuilder::new()
            .num_threads(rayon::current_num_threads())
            .stack_size(8 << 20)
            .build()
            .map_err(Error::new)
    };
    let (gate, places) = (Gate::new(listener.local_addr()?.port())?, Arc::new(Semaphore::new(MOST_AT_ONCE)));
    let server = Arc::new(Server { session, gate, quick: pool()?, slow: pool()?, places });
    listener.set_nonblocking(true)?;
    announce(&server.gate.url())?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        use axum::serve::ListenerExt;
        // Small writes would otherwise wait 40 ms for each other.
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
        Ok(axum::serve(listener, Router::new().fallback(respond).with_state(server)).await?)
    })
}

async fn respond(State(server): State<Arc<Server>>, request: Request) -> Response {
    let mut response = route(server, request).await.unwrap_or_else(IntoResponse::into_response);
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn route(server: Arc<Server>, request: Request) -> Result<Response, (StatusCode, &'static str)> {
    let (head, body) = request.into_parts();
    let path = server.gate.admit(head.uri.path(), &head.headers).map_err(|why| (StatusCode::FORBIDDEN, why))?;
    let missing = (StatusCode::NOT_FOUND, "there is no such page");
    if head.method == Method::GET {
        let (kind, text) = assets::find(path).ok_or(missing)?;
        return Ok(([(header::CONTENT_TYPE, kind)], text).into_response());
    }
    let route = path.strip_prefix("api/").and_then(api::find).filter(|_| head.method == Method::POST).ok_or(missing)?;
    let body =
        to_bytes(body, MOST_BYTES).await.map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, "the request is over 256 KB"))?;
    let busy = |_| (StatusCode::TOO_MANY_REQUESTS, "too many requests are under way");
    let place = server.places.clone().try_acquire_owned().map_err(busy)?;

    let (lines, mut receiver) = mpsc::unbounded_channel();
    tokio::task::spawn_blocking(move || {
        let pool = if route.is_slow { &server.slow } else { &server.quick };
        pool.install(|| Call::new(&server.session, lines).answer(route.answer, &body));
        drop(place);
    });
    let stream =
        futures_util::stream::poll_fn(move |waker| receiver.poll_recv(waker).map(|line| line.map(Ok::<_, Infallible>)));
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(stream)).into_response())
}
