//! Turns UTF-8, UTF-16 or Windows-1252 into UTF-8.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};

const CHUNK: u64 = 1 << 16;

/// `head` is the start of `bytes`.
pub fn decoded<R: Read>(head: &[u8], bytes: R) -> impl Read + use<R> {
    // Without a byte-order mark, UTF-16 shows in the zeros of its first characters.
    let encoding = match head {
        [1..=0x7F, 0] | [1..=0x7F, 0, 1..=0xFF, 0, ..] => Some(UTF_16LE),
        [0, 1..=0xFF, ..] => Some(UTF_16BE),
        _ => None,
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    let inner = builder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(bytes);
    Mended { inner, raw: Vec::new(), text: Vec::new(), at: 0 }
}

/// Takes each byte that is not UTF-8 as Windows-1252.
struct Mended<R> {
    inner: R,
    raw: Vec<u8>,
    text: Vec<u8>,
    at: usize,
}

impl<R: Read> Mended<R> {
    fn refill(&mut self) -> io::Result<()> {
        let is_last = (self.inner.by_ref().take(CHUNK).read_to_end(&mut self.raw)? as u64) < CHUNK;
        self.text.clear();
        self.at = 0;
        if self.raw.is_ascii() {
            std::mem::swap(&mut self.raw, &mut self.text);
            return Ok(());
        }
        // The last character may go on in the next chunk.
        let end = self.raw.iter().rev().take(3).position(|&byte| byte >= 0xC0).filter(|_| !is_last);
        let whole = self.raw.len() - end.map_or(0, |back| back + 1);
        for chunk in self.raw[..whole].utf8_chunks() {
            self.text.extend(chunk.valid().as_bytes());
            self.text
                .extend(WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0.as_bytes());
        }
        self.raw.drain(..whole);
        Ok(())
    }
}

impl<R: Read> Read for Mended<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.at == self.text.len() {
            self.refill()?;
        }
        let len = (&self.text[self.at..]).read(buffer)?;
        self.at += len;
        Ok(len)
    }
}
