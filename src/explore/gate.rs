//! Who may ask. Any web page can make a browser send requests to a local port, so being local is not enough.

use hyper::{HeaderMap, header};
use rand::TryRng;
use rand::rngs::SysRng;

use crate::{Error, Result};

pub(super) struct Gate {
    token: String,
    port: u16,
}

impl Gate {
    pub fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; 16];
        SysRng.try_fill_bytes(&mut bytes).map_err(|error| Error::new(error).context("cannot make a token"))?;
        Ok(Self { token: format!("{:032x}", u128::from_le_bytes(bytes)), port })
    }

    /// The token leads the path, so that the page's relative links carry it without any help.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The path after the token, or why the request is refused.
    pub fn admit<'a>(&self, path: &'a str, headers: &HeaderMap) -> Result<&'a str, &'static str> {
        // A foreign name here means that someone has pointed their domain at this machine.
        let is_ours = |host: &&str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port)
        };
        let host =
            headers.get(header::HOST).and_then(|host| host.to_str().ok()).filter(is_ours).ok_or("unknown host")?;
        if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
            return Err("requests from other sites are refused");
        }
        let (token, rest) = path.strip_prefix('/').and_then(|path| path.split_once('/')).unwrap_or_default();
        // Every byte is compared, so the time taken does not tell how much was right.
        let differences = token.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        if token.len() != self.token.len() || differences != 0 {
            return Err("open the whole address that `pcgkit explore` printed; it is new in every run");
        }
        Ok(rest)
    }
}
