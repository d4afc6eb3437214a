//! The container of a run, taken apart as docs/runs.md describes it.

use std::ops::Range;

pub const PREAMBLE: usize = 16;
pub const HEADER: usize = 20;

/// Of a sound run.
pub fn sections(run: &[u8]) -> Vec<Range<usize>> {
    let (mut sections, mut at) = (Vec::new(), PREAMBLE);
    while at < run.len() {
        let end = at + HEADER + u32::from_le_bytes(run[at + 4..at + 8].try_into().unwrap()) as usize;
        sections.push(std::mem::replace(&mut at, end)..end);
    }
    sections
}

/// The run with the unpacked contents of one section changed, and its sizes and checksums made good.
pub fn altered(run: &[u8], section: Range<usize>, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut plain = zstd::decode_all(&run[section.start + HEADER..section.end]).unwrap();
    change(&mut plain);
    let packed = zstd::bulk::compress(&plain, 1).unwrap();
    let words = [packed.len() as u32, plain.len() as u32, crc32fast::hash(&packed)].map(u32::to_le_bytes);
    let header = [&run[section.start..][..4], words.as_flattened()].concat();
    let checksum = crc32fast::hash(&header).to_le_bytes();
    [&run[..section.start], &header, &checksum, &packed, &run[section.end..]].concat()
}
