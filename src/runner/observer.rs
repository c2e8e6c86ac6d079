//! How a command is heard without printing.

use crate::progress::Progress;

/// Gets the notes and the progress of a run. Each door has its own.
pub(crate) trait Observer: Send + Sync {
    /// Something worth knowing that is no part of the result, such as which legend was taken.
    fn note(&self, text: &str);

    /// As `note`, but shown even to a user who has asked for quiet.
    fn urgent_note(&self, text: &str) {
        self.note(text);
    }

    /// Where the run counts its work.
    fn progress(&self) -> Progress;
}
