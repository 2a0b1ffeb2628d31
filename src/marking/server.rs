//! The HTTP server of the marking page. Other users of the machine lack its token, and other sites
//! in the marker's browser fail the checks of `Host` and `Origin`.

use std::fs::File;
use std::io::Read;
use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Method, Request, Response};

use super::session::Session;

const MAX_BODY_BYTES: usize = 16 << 20;
const INTERRUPT_POLL: Duration = Duration::from_millis(100);
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    token: String,
}

impl Server {
    /// Port 0 stands for any that is free.
    pub fn bind(port: u16) -> Result<Self> {
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            anyhow!("cannot listen on port {port}: {cause}; choose another with --port")
        })?;
        let port = http
            .server_addr()
            .to_ip()
            .context("the server has no port")?
            .port();
        let mut random = [0; 16];
        File::open("/dev/urandom")?.read_exact(&mut random)?;
        Ok(Self {
            http,
            port,
            token: format!("{:032x}", u128::from_ne_bytes(random)),
        })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// Answers one request at a time, until `interrupt` is set.
    pub fn serve(&self, session: &mut Session, interrupt: &AtomicBool) -> Result<()> {
        while !interrupt.load(Ordering::Relaxed) {
            let Some(mut request) = self.http.recv_timeout(INTERRUPT_POLL)? else {
                continue;
            };
            let (status, content_type, body) = match self.answer(&mut request, session) {
                Ok((content_type, body)) => (200, content_type, body),
                Err((status, cause)) => (status, PLAIN_TEXT, cause.into_bytes()),
            };
            let mut response = Response::from_data(body).with_status_code(status);
            for (name, value) in [
                ("Content-Type", content_type),
                ("Cache-Control", "no-store"),
                ("Content-Security-Policy", "frame-ancestors 'none'"),
                ("Referrer-Policy", "same-origin"),
                ("X-Content-Type-Options", "nosniff"),
            ] {
                response.add_header(Header::from_bytes(name, value).expect("the header is ASCII"));
            }
            // A client that stalls or has gone away must not hold up the marker.
            std::thread::Builder::new().spawn(move || request.respond(response))?;
        }
        Ok(())
    }

    /// The type and the body of the answer, or the status and the cause of a refusal.
    fn answer(
        &self,
        request: &mut Request,
        session: &mut Session,
    ) -> Result<(&'static str, Vec<u8>), (u16, String)> {
        if !self.admits(request) {
            return Err((
                403,
                "Open the address that `grader mark` has printed.".into(),
            ));
        }
        match request.method() {
            Method::Get => {
                let page = session
                    .page()
                    .map_err(|error| (500, format!("{error:#}")))?;
                Ok(("text/html; charset=utf-8", page))
            }
            Method::Post
                if request
                    .body_length()
                    .is_some_and(|own| own <= MAX_BODY_BYTES) =>
            {
                let edits = serde_json::from_reader(std::io::BufReader::new(request.as_reader()));
                let edits = edits.map_err(|error| (400, error.to_string()))?;
                Ok((
                    "application/json",
                    session.save(&edits).to_string().into_bytes(),
                ))
            }
            _ => Err((400, "The request is not one that the page makes.".into())),
        }
    }

    fn admits(&self, request: &Request) -> bool {
        let header = |name: &'static str| {
            let mut headers = request.headers().iter();
            headers
                .find(|own| own.field.equiv(name))
                .map(|own| own.value.as_str())
        };
        let host = header("Host").unwrap_or_default();
        let is_local = ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host == format!("{name}:{}", self.port));
        let is_same_origin = match header("Origin") {
            Some(origin) => origin == format!("http://{host}"),
            None => *request.method() == Method::Get,
        };
        // Hashes are compared in constant time.
        let has_token = blake3::hash(request.url().as_bytes())
            == blake3::hash(format!("/?token={}", self.token).as_bytes());
        is_local && is_same_origin && has_token
    }
}
