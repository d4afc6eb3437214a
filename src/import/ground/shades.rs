//! The first channel of a PNG or a TIFF, at its full depth.

use std::io::Cursor;

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use crate::error::{Error, Result};

const MAX_UNPACKED_BYTES: usize = 256 << 20;
/// Elevation models mark missing data with the largest float, whether or not they say so.
const NO_HEIGHT: f64 = 1e30;

/// At least 2 by 2 pixels.
pub struct Shades {
    pub width: usize,
    pub height: usize,
    /// The sample that stands for white: the largest whole number, or 1 among floats.
    pub white: f64,
    /// By its index, pixel after pixel. They stay in the file's type, which may be a quarter of a float's size.
    sample: Box<dyn Fn(usize) -> f64>,
    channels: usize,
    /// Whether the last channel is that.
    has_opacity: bool,
    /// The sample that marks missing data.
    void: Option<f32>,
}

impl Shades {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let shades =
            if matches!(bytes, [b'I', b'I', ..] | [b'M', b'M', ..]) { tiff(bytes) } else { png(bytes) }?;
        if shades.width < 2 || shades.height < 2 {
            return Err(Error::new("a heightmap needs at least 2 by 2 pixels"));
        }
        Ok(shades)
    }

    /// 0 is black and 1 is white. None where the image has no data, or is mostly transparent.
    pub fn get(&self, column: usize, row: usize) -> Option<f32> {
        let channel = |channel: usize| (self.sample)((row * self.width + column) * self.channels + channel);
        let (sample, is_clear) =
            (channel(0), self.has_opacity && channel(self.channels - 1) < 0.5 * self.white);
        let is_there = !is_clear && sample.abs() < NO_HEIGHT && self.void != Some(sample as f32);
        is_there.then_some((sample / self.white) as f32)
    }
}

fn png(bytes: &[u8]) -> Result<Shades> {
    let unreadable = |error: png::DecodingError| {
        Error::new(format!("this is not a readable PNG: {error}"))
            .mend("save it as a 16-bit grey PNG, or as a TIFF")
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let size = reader.output_buffer_size().filter(|&size| size <= MAX_UNPACKED_BYTES);
    let mut pixels = vec![0; size.ok_or_else(|| too_large(reader.info().size()))?];
    let info = reader.next_frame(&mut pixels).map_err(unreadable)?;
    let (channels, size) = (info.color_type.samples(), info.bit_depth as usize / 8);
    // A byte said twice is the same share of 16 bits.
    let sample = move |at: usize| u16::from_be_bytes([pixels[at * size], pixels[(at + 1) * size - 1]]).into();
    Ok(Shades {
        width: info.width as usize,
        height: info.height as usize,
        white: u16::MAX.into(),
        sample: Box::new(sample),
        channels,
        has_opacity: channels % 2 == 0,
        void: None,
    })
}

fn tiff(bytes: &[u8]) -> Result<Shades> {
    let refusal = |why: &dyn std::fmt::Display| {
        Error::new(format!("this is not a readable TIFF: {why}"))
            .mend("save it with one band of 8 to 64 bits, uncompressed or with LZW or Deflate")
    };
    let unreadable = |error: TiffError| refusal(&error);
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (MAX_UNPACKED_BYTES, MAX_UNPACKED_BYTES);
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(unreadable)?.with_limits(limits);
    let (size, kind) = (decoder.dimensions().map_err(unreadable)?, decoder.colortype().map_err(unreadable)?);
    if ![8, 16, 32, 64].contains(&kind.bit_depth()) {
        return Err(refusal(&format_args!("its samples have {} bits", kind.bit_depth())));
    }
    let void = decoder.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());
    let extra = decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples).map_err(unreadable)?;
    let image = decoder.read_image().map_err(|error| match error {
        TiffError::LimitsExceeded => too_large(size),
        other => unreadable(other),
    })?;
    let (count, white, sample) = match image {
        DecodingResult::U8(all) => samples(all, u8::MAX.into(), f64::from),
        DecodingResult::U16(all) => samples(all, u16::MAX.into(), f64::from),
        DecodingResult::U32(all) => samples(all, u32::MAX.into(), f64::from),
        DecodingResult::U64(all) => samples(all, u64::MAX as f64, |sample| sample as f64),
        DecodingResult::I8(all) => samples(all, i8::MAX.into(), f64::from),
        DecodingResult::I16(all) => samples(all, i16::MAX.into(), f64::from),
        DecodingResult::I32(all) => samples(all, i32::MAX.into(), f64::from),
        DecodingResult::I64(all) => samples(all, i64::MAX as f64, |sample| sample as f64),
        DecodingResult::F16(all) => samples(all, 1.0, f64::from),
        DecodingResult::F32(all) => samples(all, 1.0, f64::from),
        DecodingResult::F64(all) => samples(all, 1.0, f64::from),
    };
    let (width, height) = (size.0 as usize, size.1 as usize);
    // Of an image that keeps its channels in planes, only the first is read.
    let channels = count.checked_div(width * height).filter(|&channels| channels > 0);
    let channels = channels.ok_or_else(|| refusal(&"its pixels do not fill it"))?;
    let has_opacity =
        channels > 1 && (matches!(kind, ColorType::RGBA(_)) || matches!(extra.as_deref(), Some([1 | 2])));
    Ok(Shades { width, height, white, sample, channels, has_opacity, void })
}

fn samples<T: Copy + 'static>(
    all: Vec<T>,
    white: f64,
    widen: fn(T) -> f64,
) -> (usize, f64, Box<dyn Fn(usize) -> f64>) {
    (all.len(), white, Box::new(move |index| widen(all[index])))
}

fn too_large((width, height): (u32, u32)) -> Error {
    let limit = MAX_UNPACKED_BYTES >> 20;
    Error::new(format!("{width} by {height} pixels unpack to more than the limit of {limit} MiB"))
        .mend("scale the image down: the ground has four points to the metre")
}
