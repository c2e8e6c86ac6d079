//! A process group that cannot outlive pcgkit.
//!
//! Its leader is a shell that waits on a pipe from pcgkit, and kills the group when that closes. The system
//! closes the pipe however pcgkit ends, so this needs no signal handler, which a library should not install,
//! and covers SIGKILL too. Without process groups, only the program itself can be ended.

use std::process::{Child, Command};

use crate::Result;

/// Dropping it kills every process that has joined, and their descendants.
pub struct Group {
    leader: Option<Child>,
}

#[cfg(unix)]
impl Group {
    pub fn new() -> Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]).process_group(0);
        match shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
            Ok(leader) => Ok(Self { leader: Some(leader) }),
            Err(error) => crate::bail!("cannot start /bin/sh, which cleans up after programs: {error}"),
        }
    }

    pub fn enrol(&self, command: &mut Command) {
        if let Some(leader) = &self.leader {
            std::os::unix::process::CommandExt::process_group(command, leader.id() as i32);
        }
    }
}

#[cfg(not(unix))]
impl Group {
    pub fn new() -> Result<Self> {
        Ok(Self { leader: None })
    }

    pub fn enrol(&self, _: &mut Command) {}
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        if let Some(leader) = &mut self.leader {
            _ = leader.wait();
        }
    }
}
