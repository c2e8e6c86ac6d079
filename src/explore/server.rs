//! HTTP. An answer is a stream of JSON lines: progress, then a result or an error. When the page drops a request
//! the stream closes, which the sampler notices at its next batch; that is all there is to cancelling.

use std::convert::Infallible;
use std::net::TcpListener;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;

use http_body_util::{BodyExt, Either, Full, Limited};
use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use rayon::ThreadPool;
use tokio::sync::{Semaphore, mpsc};

use super::api::Threads;
use super::call::Call;
use super::gate::Gate;
use super::versions::Versions;
use super::{api, assets};
use crate::Result;
use crate::lock::lock;
use crate::runner::thread_pool;

/// Room for a large design file; all other requests are far smaller.
const MOST_BYTES: usize = 256 << 10;
const MOST_AT_ONCE: usize = 32;
/// For the headers of a request, and then for its body.
const SENDING_TIME: Duration = Duration::from_secs(10);
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
                      media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type ResponseBody = Either<Full<Bytes>, Lines>;
type Refusal = (StatusCode, &'static str);

struct Server {
    versions: Arc<Versions>,
    gate: Gate,
    quick: ThreadPool,
    slow: ThreadPool,
    /// There is one world, so its requests take turns. They wait outside the pool, whose threads the one at work needs.
    world: Mutex<ThreadPool>,
    places: Arc<Semaphore>,
}

/// Tells `announce` the page's address, and serves it until the process ends.
pub(crate) fn serve(
    versions: Arc<Versions>,
    listener: TcpListener,
    announce: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let pool = || thread_pool(Some(rayon::current_num_threads()));
    let gate = Gate::new(listener.local_addr()?.port())?;
    let places = Arc::new(Semaphore::new(MOST_AT_ONCE));
    let followed = versions.clone();
    std::thread::Builder::new().spawn(move || followed.follow())?;
    let server = Arc::new(Server { versions, gate, quick: pool()?, slow: pool()?, world: Mutex::new(pool()?), places });
    listener.set_nonblocking(true)?;
    announce(&server.gate.url())?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Too many files are open, or the visitor has left already. Neither lasts.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            // Small writes would otherwise wait 40 ms for each other.
            _ = stream.set_nodelay(true);
            let server = server.clone();
            let service = service_fn(move |request| respond(server.clone(), request));
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(SENDING_TIME);
            tokio::spawn(http.serve_connection(TokioIo::new(stream), service));
        }
    })
}

async fn respond(server: Arc<Server>, request: Request<Incoming>) -> Result<Response<ResponseBody>, Infallible> {
    let (status, (kind, content)) = match route(server, request).await {
        Ok(found) => (StatusCode::OK, found),
        Err((status, why)) => (status, ("text/plain; charset=utf-8", Either::Left(why.into()))),
    };
    let mut response = Response::new(content);
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

/// Returns the content with its media type.
async fn route(server: Arc<Server>, request: Request<Incoming>) -> Result<(&'static str, ResponseBody), Refusal> {
    let (head, body) = request.into_parts();
    let path = server.gate.admit(head.uri.path(), &head.headers).map_err(|why| (StatusCode::FORBIDDEN, why))?;
    let missing = (StatusCode::NOT_FOUND, "there is no such page");
    if head.method == Method::GET {
        let (kind, text) = assets::find(path).ok_or(missing)?;
        return Ok((kind, Either::Left(text.into())));
    }
    if head.method != Method::POST {
        return Err(missing);
    }
    let route = path.strip_prefix("api/").and_then(api::find).ok_or(missing)?;
    let too_large = |_| (StatusCode::PAYLOAD_TOO_LARGE, "the request is over 256 KB");
    let too_slow = |_| (StatusCode::REQUEST_TIMEOUT, "the request was not sent in time");
    let body = tokio::time::timeout(SENDING_TIME, Limited::new(body, MOST_BYTES).collect()).await.map_err(too_slow)?;
    let body = body.map_err(too_large)?.to_bytes();
    let busy = |_| (StatusCode::TOO_MANY_REQUESTS, "too many requests are under way");
    let place = server.places.clone().try_acquire_owned().map_err(busy)?;

    let (lines, receiver) = mpsc::unbounded_channel();
    tokio::task::spawn_blocking(move || {
        let answer = || Call::new(&server.versions, route, lines).answer(&body);
        match route.threads {
            Threads::Own => answer(),
            Threads::Quick => server.quick.install(answer),
            Threads::Slow => server.slow.install(answer),
            Threads::World => lock(&server.world).install(answer),
        }
        drop(place);
    });
    Ok(("application/x-ndjson", Either::Right(Lines(receiver))))
}

/// The lines of an answer, each sent as it comes.
struct Lines(mpsc::UnboundedReceiver<String>);

impl Body for Lines {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, waker: &mut Context) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(waker).map(|line| line.map(|line| Ok(Frame::data(line.into()))))
    }
}
