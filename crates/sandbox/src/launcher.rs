//! The thread that is the children's parent.
//!
//! The kernel kills a child when the *thread* that started it ends, not the process. So children are
//! started by a thread that lives as long as any of them, whichever thread asks for them.

use std::sync::mpsc::{self, Sender};
use std::{io, thread};

use rustix::process::Pid;

use crate::SandboxError;
use crate::launch::{Launch, mask_all_signals};

type Request = (Launch, Sender<Result<Pid, SandboxError>>);

/// The thread ends when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Launcher(Sender<Request>);

impl Launcher {
    pub(crate) fn new() -> io::Result<Self> {
        let (sender, requests) = mpsc::channel::<Request>();
        thread::Builder::new().name("launcher".into()).spawn(|| {
            mask_all_signals(libc::SIG_BLOCK);
            for (launch, reply) in requests {
                reply.send(launch.start()).expect("the caller waits for the reply");
            }
        })?;
        Ok(Self(sender))
    }

    pub(crate) fn launch(&self, launch: Launch) -> Result<Pid, SandboxError> {
        let (reply, result) = mpsc::channel();
        self.0.send((launch, reply)).expect("the thread outlives its senders");
        result.recv().expect("the thread answers every request")
    }
}
