//! Putting layers round a file.

use std::io::{self, IoSlice, Write};

use crate::parity::{self, Percent};
use crate::{Error, Header, Result, armor};

/// Which layers lie round a file. By default there are none, and the file is *bare*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layers {
    has_armor: bool,
    parity: Option<Percent>,
}

impl Layers {
    /// Sets whether the file is written as text.
    #[must_use]
    pub fn with_armor(self, has_armor: bool) -> Self {
        Self { has_armor, ..self }
    }

    /// Sets the parity.
    #[must_use]
    pub fn with_parity(self, parity: Option<Percent>) -> Self {
        Self { parity, ..self }
    }

    /// Whether the file is written as text.
    pub fn has_armor(self) -> bool {
        self.has_armor
    }

    /// The parity, if there is any.
    pub fn parity(self) -> Option<Percent> {
        self.parity
    }

    /// Whether there is no layer at all.
    pub fn is_bare(self) -> bool {
        self == Self::default()
    }

    /// The format version of a file with these layers round `header`. It is that of the outermost
    /// binary layer, which is what an older xtink would see.
    pub(crate) fn version(self, header: &Header) -> u8 {
        if self.parity.is_some() { 2 } else { header.version() }
    }

    /// A writer that puts these layers round a bare file. Each call gives the parity pages a new ID.
    pub(crate) fn writer<W: Write>(self, output: W) -> Result<LayerWriter<W>> {
        let outer = if self.has_armor {
            Outer::Text(Box::new(armor::Writer::new(output)))
        } else {
            Outer::Binary(output)
        };
        let inner = match self.parity {
            Some(percent) => Inner::Paged(Box::new(parity::Writer::new(outer, percent)?)),
            None => Inner::Unpaged(outer),
        };
        Ok(LayerWriter(inner))
    }
}

/// Puts [`Layers`] round what is written to it. With none, it passes each call straight on.
///
/// Without [`finish`](Self::finish), a file with any layer reads as truncated. A flush holds back
/// what doesn't yet fill a page of parity, which is under 4 KiB.
pub(crate) struct LayerWriter<W>(Inner<W>);

/// The file with or without parity.
enum Inner<W> {
    Unpaged(Outer<W>),
    Paged(Box<parity::Writer<Outer<W>>>),
}

/// The output with or without armor.
enum Outer<W> {
    Binary(W),
    Text(Box<armor::Writer<W>>),
}

impl<W: Write> LayerWriter<W> {
    /// Ends each layer, flushes the output and returns it. Call this only if the file inside was
    /// written whole.
    pub(crate) fn finish(self) -> Result<W> {
        let outer = match self.0 {
            Inner::Unpaged(outer) => outer,
            Inner::Paged(writer) => writer.finish().map_err(Error::Write)?,
        };
        let mut output = match outer {
            Outer::Binary(output) => output,
            Outer::Text(writer) => writer.finish().map_err(Error::Write)?,
        };
        output.flush().map_err(Error::Write)?;
        Ok(output)
    }

    fn as_writer(&mut self) -> &mut dyn Write {
        match &mut self.0 {
            Inner::Unpaged(outer) => outer.as_writer(),
            Inner::Paged(writer) => writer,
        }
    }
}

impl<W: Write> Outer<W> {
    fn as_writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Binary(output) => output,
            Self::Text(writer) => writer,
        }
    }
}

macro_rules! write_to_inner {
    ($($writer:ident),*) => {$(
        impl<W: Write> Write for $writer<W> {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.as_writer().write(bytes)
            }

            fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
                self.as_writer().write_vectored(slices)
            }

            fn flush(&mut self) -> io::Result<()> {
                self.as_writer().flush()
            }
        }
    )*};
}

write_to_inner!(LayerWriter, Outer);
