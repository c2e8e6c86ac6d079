//! `pcgkit explore`, which only the command line can start, since it serves until it is interrupted.

use std::net::{Ipv4Addr, TcpListener};
use std::process::{Command, Stdio};

use super::{interrupt, output};
pub(super) use crate::explore::Options;
use crate::explore::{Versions, serve};
use crate::runner::{CommandOptions, Context, Job, Recording};
use crate::{Result, Source, bail};

impl CommandOptions for Options {
    const NAME: &str = "explore";
    const NAMING: &[&str] = &["world", "model", "source", "reference", "param", "metric"];
    const RECORDING: Recording = Recording::Never;

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let Self { port, no_open, .. } = self;
        let versions = Versions::open(self, context)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| format!("cannot listen on port {port}: {error}; --port 0 takes any that is free"))?;
        Ok(Box::new(move || {
            for warning in versions.session().sources().flat_map(Source::warnings) {
                output::tell("warning", &warning);
            }
            let closing = versions.clone();
            interrupt::before_ending(move || closing.close());
            serve(versions, listener, |url| {
                output::print(&format!("{url}\n"))?;
                output::tell("note", "the page is at that address until you press Ctrl-C");
                if !no_open && open_browser(url).is_err() {
                    output::tell("note", "no browser could be started; open the address yourself");
                }
                Ok(())
            })?;
            bail!("the server has stopped")
        }))
    }
}

fn open_browser(url: &str) -> std::io::Result<()> {
    let opener = if cfg!(windows) {
        "explorer"
    } else if cfg!(target_os = "macos") {
        "open"
    } else {
        "xdg-open"
    };
    let mut child =
        Command::new(opener).arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
