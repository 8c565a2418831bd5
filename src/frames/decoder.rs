//! Reading a whole file of frames on several threads: to decrypt, to verify and to recover it.

use std::io::{self, Read, Seek, SeekFrom, Write};

use super::format::FRAME_SIZE;
use super::frame::Frame;
use super::parser::Parser;
use super::{Frames, Recovered};
use crate::records::Decryptor;
use crate::records::pool::{self, Pool};
use crate::recovery::write_gap;
use crate::{Error, Report, Result};

impl Frames {
    /// Writes all of the plaintext. `write_payload` writes all of the payload.
    pub(super) fn decode_all(
        &self,
        mut output: &mut (dyn Write + Send),
        write_payload: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        let emit = |frame: &Frame| {
            frame.write(frame.range(), &mut output)?;
            output.flush().map_err(Error::Write)
        };
        self.decode(emit, |decoder| match write_payload(decoder) {
            // The error has the offsets of the payload, and the user needs those of the plaintext.
            Err(Error::DamagedSegment { segment, flaw, .. }) => {
                Err(Error::DamagedSegment { segment, flaw, bytes: decoder.parser.arriving() })
            }
            written => written,
        })?;
        Ok(())
    }

    /// Checks every tag of `records`, and every frame that the damage leaves.
    pub(super) fn verify(
        &self,
        decryptor: &Decryptor,
        records: impl Read + Send,
    ) -> Result<Report> {
        let discard = |_: &Frame| Ok(());
        let (parser, report) =
            self.decode(discard, |payload| decryptor.decrypt_past_damage(records, payload))?;
        parser.translate(report)
    }

    /// Writes each intact frame at its own offset.
    /// `write_payload` seeks past the gaps in the payload, which `report` lists.
    pub(super) fn recover(
        &self,
        output: &mut (impl Write + Seek + Send),
        report: Report,
        write_payload: impl FnOnce(&mut Decoder) -> Result<()>,
    ) -> Result<Recovered> {
        let mut written = 0;
        let emit = |frame: &Frame| {
            write_gap(frame.range().start - written, output)?;
            written = frame.write(frame.range(), output)?;
            Ok(())
        };
        let (parser, ()) = self.decode(emit, |decoder| {
            write_payload(decoder)?;
            if report.truncated {
                decoder.parser.skip(0);
            }
            Ok(())
        })?;
        let mut report = parser.translate(report)?;
        if written > 0 {
            // A last frame that is lost with the label after it is still a gap.
            let mut end = parser.offset;
            if !report.truncated {
                for gap in &report.damaged {
                    end = end.max(gap.offset + gap.length);
                }
            }
            write_gap(end - written, output)?;
        }
        if parser.has_passed_all_frames() {
            // The padding and the table are no loss.
            report.damaged.retain(|run| run.length > 0);
            report.truncated = false;
            report.cut = None;
        }
        Ok(Recovered { has_any: written > 0 || report.is_ok(), report })
    }

    /// Gives `emit` each frame of the payload that `produce` writes.
    fn decode<T>(
        &self,
        mut emit: impl FnMut(&Frame) -> Result<()> + Send,
        produce: impl FnOnce(&mut Decoder) -> Result<T>,
    ) -> Result<(Parser, T)> {
        let decode = |(): &mut (), frame: &mut Frame| frame.decode();
        let emit = |frame: &mut Frame| emit(frame);
        let (parser, produced) = pool::run(self.threads, decode, emit, |pool| {
            let mut decoder = Decoder { parser: Parser::new(self.signature), pool };
            match produce(&mut decoder) {
                Ok(produced) => Ok((decoder.parser, produced)),
                // The parser's errors come back as those of a write.
                Err(Error::Write(error)) => Err(error.downcast().unwrap_or_else(Error::Write)),
                Err(error) => Err(error),
            }
        })?;
        parser.finish()?;
        Ok((parser, produced))
    }
}

/// Takes a payload, and hands its frames to the threads. A seek forward stands for damage.
pub(super) struct Decoder<'a> {
    parser: Parser,
    pool: Pool<'a, Frame>,
}

impl Write for Decoder<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (len, has_frame) = self.parser.push(bytes)?;
        if has_frame {
            // Only the last frame is short.
            let is_last = !self.parser.offset.is_multiple_of(FRAME_SIZE);
            self.pool.submit(&mut self.parser.frame, is_last)?;
        }
        Ok(len)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(self.pool.check()?)
    }
}

impl Seek for Decoder<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(len @ 0..) = to else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        self.parser.skip(len.unsigned_abs());
        Ok(self.parser.position)
    }
}
