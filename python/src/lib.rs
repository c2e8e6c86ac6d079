//! `pcgkit._native`: [`pcgkit::host`] for Python. All that knows Python's objects is in the package beside it.

/// The native part of pcgkit.
#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::time::Duration;

    use pcgkit::host::{self, Buffer, Event, Output};
    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedBytes;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn commands() -> String {
        host::commands()
    }

    #[pyfunction]
    fn command_line(python: Python<'_>, words: Vec<OsString>) -> u8 {
        python.detach(|| host::command_line(words))
    }

    #[pyclass(frozen)]
    struct Session(host::Session);

    #[pymethods]
    impl Session {
        #[new]
        fn new() -> Self {
            Self(host::Session::default())
        }

        /// Returns what went wrong, if it could not start.
        fn start(&self, job: &str, buffers: Vec<PyBackedBytes>) -> Option<String> {
            let buffers = buffers.into_iter().map(|bytes| Box::new(bytes) as Buffer).collect();
            self.0.start(job, buffers).err().map(|error| error.to_string())
        }

        /// The kind of the next event, its text and its buffers.
        fn next(&self, python: Python<'_>, seconds: f64) -> (&'static str, String, Vec<Vec<u8>>) {
            let patience = Duration::try_from_secs_f64(seconds).unwrap_or_default();
            match python.detach(|| self.0.next(patience)) {
                None => ("nothing", String::new(), Vec::new()),
                Some(Event::Call(request)) => ("call", request, Vec::new()),
                Some(Event::Note(text, is_urgent)) => (if is_urgent { "urgent" } else { "note" }, text, Vec::new()),
                Some(Event::Done(Ok(Output { json, buffers }))) => ("done", json, buffers),
                Some(Event::Done(Err(error))) => ("error", error.to_string(), Vec::new()),
            }
        }

        fn answer(&self, json: String) {
            self.0.answer(json);
        }

        fn outlook(&self) -> Option<String> {
            self.0.outlook()
        }

        fn stop(&self) {
            self.0.stop();
        }
    }
}
