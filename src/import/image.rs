//! Pixels from a PNG, a JPEG or a WebP.

use std::io::Cursor;

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::anim::figure::{Texture, Wrap};
use crate::error::{Error, Result};

const MAX_SIDE: usize = 8192;
/// In all the textures of a character or a set: eight of 4,096 by 4,096.
const MAX_PIXELS: usize = 1 << 27;

/// `others` are the model's textures so far, which count towards the limit.
pub fn decode_texture(file: Vec<u8>, wrap: [Wrap; 2], nearest: bool, others: &[Texture]) -> Result<Texture> {
    let room = MAX_PIXELS - others.iter().map(|other| other.pixels.len() / 4).sum::<usize>();
    let mut size = [0; 2];
    let claim = |width: usize, height: usize| {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) || width * height > room {
            let millions = MAX_PIXELS / 1_000_000;
            return Err(Error::new(format!("a texture of {width} by {height} pixels is over the limit"))
                .mend(format!(
                    "keep each within {MAX_SIDE} a side, and all within {millions} million pixels"
                )));
        }
        size = [width, height];
        Ok(())
    };
    let pixels = match file[..] {
        [0x89, b'P', b'N', b'G', ..] => png(&file, claim)?,
        [0xFF, 0xD8, ..] => jpeg(&file, claim)?,
        [b'R', b'I', b'F', b'F', ..] => webp(&file, claim)?,
        _ => return Err(unreadable("it is not a PNG, a JPEG or a WebP")),
    };
    let channels = pixels.len() / (size[0] * size[1]);
    if !(1..=4).contains(&channels) || pixels.len() != channels * size[0] * size[1] {
        return Err(unreadable("its pixels do not fill it"));
    }
    let with_opacity = |pixel: &[u8]| match *pixel {
        [red, green, blue] => [red, green, blue, 255],
        [grey, opacity] => [grey, grey, grey, opacity],
        _ => [pixel[0], pixel[0], pixel[0], 255],
    };
    let pixels =
        if channels == 4 { pixels } else { pixels.chunks(channels).flat_map(with_opacity).collect() };
    let [width, height] = size.map(|side| side as u32);
    // Runs and exports pass the file on, and few who read those know WebP.
    let file =
        if file.starts_with(b"RIFF") { as_png(&pixels, width, height).map_err(unreadable)? } else { file };
    Ok(Texture { width, height, pixels, file, wrap, nearest })
}

fn png(file: &[u8], claim: impl FnOnce(usize, usize) -> Result<()>) -> Result<Vec<u8>> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(unreadable)?;
    claim(reader.info().width as usize, reader.info().height as usize)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    reader.next_frame(&mut pixels).map_err(unreadable)?;
    Ok(pixels)
}

fn jpeg(file: &[u8], claim: impl FnOnce(usize, usize) -> Result<()>) -> Result<Vec<u8>> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().map_err(unreadable)?;
    let [width, height] = decoder.info().map_or([0; 2], |info| [info.width, info.height]);
    claim(width.into(), height.into())?;
    decoder.decode().map_err(unreadable)
}

fn webp(file: &[u8], claim: impl FnOnce(usize, usize) -> Result<()>) -> Result<Vec<u8>> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(file)).map_err(unreadable)?;
    claim(decoder.dimensions().0 as usize, decoder.dimensions().1 as usize)?;
    let mut pixels = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    decoder.read_image(&mut pixels).map_err(unreadable)?;
    Ok(pixels)
}

fn as_png(pixels: &[u8], width: u32, height: u32) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(file)
}

fn unreadable(why: impl std::fmt::Display) -> Error {
    Error::new(format!("a texture cannot be read: {why}")).mend("export the model with PNG or JPEG images")
}
