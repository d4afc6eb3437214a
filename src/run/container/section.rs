//! A signature, then tagged, checksummed, compressed sections.
//!
//! As in PNG, a tag that begins with a small letter marks a section that a reader may pass over.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Error;

/// As in PNG, the odd bytes give away a file that was copied as text.
pub const SIGNATURE: [u8; 12] = *b"\x89SUREFOOT\r\n\0";
/// The one that this version writes, and the latest that it reads.
pub const FORMAT: u32 = 2;
const COMPRESSION_LEVEL: i32 = 3;
/// The tag, both sizes and the contents' checksum; then the checksum of those four, which tells a damaged
/// size from a file that was cut short.
const HEADER_BYTES: usize = 20;

pub type Tag = [u8; 4];

/// Why a run could not be read.
#[derive(Debug)]
pub enum Fault {
    Cut,
    Damaged(String),
    Other(Error),
}

/// Damage unless `sound`.
pub fn ensure(sound: bool, otherwise: &str) -> Result<(), Fault> {
    if sound { Ok(()) } else { Err(Fault::Damaged(otherwise.into())) }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Cut,
            _ => Self::Other(Error::new(format!("cannot read it: {error}"))),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let cause = match fault {
            Fault::Cut => "the run was cut short before its first whole chunk of frames".into(),
            Fault::Damaged(how) => format!("the run is damaged: {how}"),
            Fault::Other(error) => return error,
        };
        Self::new(cause).mend("copy or record it again")
    }
}

/// What a run file begins with.
pub fn preamble() -> Vec<u8> {
    [&SIGNATURE[..], &FORMAT.to_le_bytes()].concat()
}

/// A whole section, ready to be written. Its fields are known by their order alone.
pub fn encode(tag: Tag, value: &impl Serialize) -> io::Result<Vec<u8>> {
    seal(tag, &postcard::to_stdvec(value).map_err(io::Error::other)?)
}

/// One whose fields have names, so that a reader can do without those that it does not know.
pub fn encode_named(tag: Tag, value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut plain = Vec::new();
    ciborium::into_writer(value, &mut plain).map_err(io::Error::other)?;
    seal(tag, &plain)
}

fn seal(tag: Tag, plain: &[u8]) -> io::Result<Vec<u8>> {
    frame(tag, &zstd::bulk::compress(plain, COMPRESSION_LEVEL)?, plain.len())
}

/// A header, and contents that are `packed` from so many `plain` bytes.
fn frame(tag: Tag, packed: &[u8], plain: usize) -> io::Result<Vec<u8>> {
    let mut section = tag.to_vec();
    for size in [packed.len(), plain] {
        section.extend(u32::try_from(size).map_err(io::Error::other)?.to_le_bytes());
    }
    section.extend(crc32fast::hash(packed).to_le_bytes());
    section.extend(crc32fast::hash(&section).to_le_bytes());
    section.extend(packed);
    Ok(section)
}

/// A section whose contents come next in the file.
struct Header {
    tag: Tag,
    offset: u64,
    packed: usize,
    plain: usize,
    checksum: u32,
}

impl Header {
    fn is_optional(&self) -> bool {
        self.tag[0].is_ascii_lowercase()
    }

    fn damaged(&self, how: &str) -> Fault {
        Fault::Damaged(format!("section {} at byte {} {how}", self.tag.escape_ascii(), self.offset))
    }
}

/// A section that has been read but not yet checked or unpacked, which any thread can do.
pub struct Packed {
    header: Header,
    bytes: Vec<u8>,
}

impl Packed {
    /// The whole section again, ready to be written.
    pub fn sealed(&self) -> io::Result<Vec<u8>> {
        frame(self.header.tag, &self.bytes, self.header.plain)
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        self.unpack(|plain| match postcard::take_from_bytes(plain) {
            Ok((value, [])) => Some(value),
            _ => None,
        })
    }

    fn unpack<T>(&self, parse: impl FnOnce(&[u8]) -> Option<T>) -> Result<T, Fault> {
        let header = &self.header;
        if crc32fast::hash(&self.bytes) != header.checksum {
            return Err(header.damaged("fails its checksum"));
        }
        let plain = zstd::bulk::decompress(&self.bytes, header.plain).ok();
        plain.as_deref().and_then(parse).ok_or_else(|| header.damaged("does not hold what it should"))
    }
}

/// A run file as it is read.
pub struct Sections<R> {
    pub format: u32,
    input: BufReader<R>,
    offset: u64,
    length: u64,
}

impl<R: Read + Seek> Sections<R> {
    /// Checks the preamble.
    pub fn open(mut input: R) -> Result<Self, Fault> {
        let length = input.seek(SeekFrom::End(0))?;
        input.rewind()?;
        let mut start = Vec::new();
        (&mut input).take(preamble().len() as u64).read_to_end(&mut start)?;
        let (signature, format) = start.split_at(start.len().min(SIGNATURE.len()));
        if start.is_empty() || !SIGNATURE.starts_with(signature) {
            let cause = if start.is_empty() { "the file is empty" } else { "this is not a Surefoot run" };
            return Err(Fault::Other(Error::new(cause).mend("`surefoot record -o F.run` makes a run")));
        }
        let format = u32::from_le_bytes(format.try_into().map_err(|_| Fault::Cut)?);
        ensure(format > 0, "it names no format")?;
        if format > FORMAT {
            let cause =
                format!("the run is in format {format}, and this version reads formats up to {FORMAT}");
            return Err(Fault::Other(Error::new(cause).mend("upgrade Surefoot to open it")));
        }
        Ok(Self { format, input: BufReader::new(input), offset: start.len() as u64, length })
    }

    /// Where the next section begins.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Whether nothing is left but sections that may be passed over.
    pub fn is_at_end(&mut self) -> bool {
        while self.offset < self.length {
            if !self.any_header().is_ok_and(|header| header.is_optional() && self.pass(&header).is_ok()) {
                return false;
            }
        }
        true
    }

    /// Whether the next section has this `tag`.
    pub fn is_at(&mut self, tag: Tag) -> Result<bool, Fault> {
        let (offset, header) = (self.offset, self.next_header()?);
        self.go_to(offset).map(|()| header.tag == tag)
    }

    pub fn go_to(&mut self, offset: u64) -> Result<(), Fault> {
        self.offset = self.input.seek(SeekFrom::Start(offset))?;
        Ok(())
    }

    /// Leaves the offset at the section's end, and the input at its contents.
    fn any_header(&mut self) -> Result<Header, Fault> {
        let mut words = [[0; 4]; HEADER_BYTES / 4];
        self.input.read_exact(words.as_flattened_mut())?;
        let [_, packed, plain, checksum, own_checksum] = words.map(u32::from_le_bytes);
        let (packed, plain) = (packed as usize, plain as usize);
        let header = Header { tag: words[0], offset: self.offset, packed, plain, checksum };
        if crc32fast::hash(words[..4].as_flattened()) != own_checksum {
            return Err(Fault::Damaged(format!("the section at byte {} fails its checksum", self.offset)));
        }
        self.offset += (HEADER_BYTES + packed) as u64;
        Ok(header)
    }

    /// Of the next section that may not be passed over.
    fn next_header(&mut self) -> Result<Header, Fault> {
        loop {
            match self.any_header()? {
                header if header.is_optional() => self.pass(&header)?,
                header => return Ok(header),
            }
        }
    }

    /// The same, which must have this `tag` and unpack to at most `limit` bytes.
    fn header(&mut self, tag: Tag, limit: usize) -> Result<Header, Fault> {
        let header = self.next_header()?;
        if header.tag != tag {
            return Err(header.damaged("is out of place"));
        }
        if header.plain > limit || header.packed > zstd::zstd_safe::compress_bound(header.plain) {
            return Err(header.damaged("is larger than it can be"));
        }
        if self.offset > self.length { Err(Fault::Cut) } else { Ok(header) }
    }

    fn pass(&mut self, header: &Header) -> Result<(), Fault> {
        if self.offset > self.length {
            return Err(Fault::Cut);
        }
        Ok(self.input.seek_relative(header.packed as i64)?)
    }

    pub fn skip(&mut self, tag: Tag, limit: usize) -> Result<(), Fault> {
        let header = self.header(tag, limit)?;
        self.pass(&header)
    }

    pub fn packed(&mut self, tag: Tag, limit: usize) -> Result<Packed, Fault> {
        let header = self.header(tag, limit)?;
        let mut bytes = vec![0; header.packed];
        self.input.read_exact(&mut bytes)?;
        Ok(Packed { header, bytes })
    }

    pub fn read<T: DeserializeOwned>(&mut self, tag: Tag, limit: usize) -> Result<T, Fault> {
        self.packed(tag, limit)?.decode()
    }

    /// What [`encode_named`] wrote.
    pub fn read_named<T: DeserializeOwned>(&mut self, tag: Tag, limit: usize) -> Result<T, Fault> {
        self.packed(tag, limit)?.unpack(|plain| ciborium::from_reader(plain).ok())
    }
}
