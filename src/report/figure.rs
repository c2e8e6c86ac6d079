//! A figure as the bytes of a file.

use std::fmt;
use std::path::Path;

use super::Format;
use crate::io::write;
use crate::{Result, bail};

/// One of a report's figures, drawn and ready to be written.
pub struct Figure(pub(super) pcgkit_plot::Figure);

impl Figure {
    /// Its file in PNG, SVG or PDF.
    pub fn bytes(&self, format: Format) -> Result<Vec<u8>> {
        match format {
            Format::Png => self.0.png(),
            Format::Svg => Ok(self.0.svg()?.into_bytes()),
            Format::Pdf => self.0.pdf(),
            _ => bail!("a figure is png, svg or pdf, not {}", format.extension()),
        }
    }

    /// Writes it in the format that the path's extension names, in place of any file that is there.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default();
        let Some(format) =
            Format::OF_FIGURES.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
        else {
            bail!("cannot tell the format of `{}`; end its name in .png, .svg or .pdf", path.display());
        };
        write::replace(path, &self.bytes(format)?)
    }
}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Figure").finish_non_exhaustive()
    }
}
