//! The crowd as a layer, and the footage that it is laid over.

use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::Vec3;
use image::RgbaImage;
use image::imageops::{FilterType, resize};

use crate::anim::figure::{MAX_IMAGE_BYTES, Texture};
use crate::camera::Size;
use crate::error::{Error, Result};
use crate::files::read_bytes;
use crate::import::decode_texture;
use crate::math::{from_srgb, to_srgb};

pub struct CutOut {
    width: u32,
    height: u32,
    /// Each its own light, and the share of the light behind it that it lets through. Both are linear.
    pixels: Vec<(Vec3, f32)>,
}

impl CutOut {
    /// From a picture of the `crowd` on black, and mattes that are `shaded` by it and `bare` of it.
    pub(super) fn new(crowd: &RgbaImage, shaded: &RgbaImage, bare: &RgbaImage) -> Self {
        let pixels = lights(crowd).zip(lights(shaded).zip(lights(bare)));
        let pixels =
            pixels.map(|(own, (shaded, bare))| (own, (shaded.x / bare.x).min(1.0 - own.max_element())));
        Self { width: crowd.width(), height: crowd.height(), pixels: pixels.collect() }
    }

    /// With straight alpha. Shadows are black, and partly clear.
    pub fn clear(&self) -> RgbaImage {
        self.picture(
            self.pixels.iter().map(|&(own, through)| (own / (1.0 - through).max(1e-4), 1.0 - through)),
        )
    }

    /// Over a `plate` of its size.
    pub fn over(&self, plate: &RgbaImage) -> RgbaImage {
        self.picture(
            self.pixels
                .iter()
                .zip(lights(plate))
                .map(|(&(own, through), behind)| (own + behind * through, 1.0)),
        )
    }

    fn picture(&self, pixels: impl Iterator<Item = (Vec3, f32)>) -> RgbaImage {
        let bytes = pixels.flat_map(|(light, opacity)| {
            let [red, green, blue] = light.to_array().map(to_srgb);
            [red, green, blue, (255.0 * opacity).round() as u8]
        });
        RgbaImage::from_raw(self.width, self.height, bytes.collect()).expect("each pixel has four bytes")
    }
}

fn lights(picture: &RgbaImage) -> impl Iterator<Item = Vec3> {
    let linear: [f32; 256] = std::array::from_fn(|byte| from_srgb(byte as u8));
    picture.pixels().map(move |pixel| Vec3::from([0, 1, 2].map(|band| linear[usize::from(pixel[band])])))
}

/// A file for each picture of a shot.
pub struct Plates {
    files: Vec<PathBuf>,
    last: Option<(usize, RgbaImage)>,
}

impl Plates {
    /// For the pictures with these `numbers`: one image for all, a folder's in order, or a name with `#` for the digits.
    pub fn find(path: &Path, numbers: Range<i64>) -> Result<Self> {
        let (name, count) = (path.file_name().unwrap_or_default().to_string_lossy(), numbers.clone().count());
        let files = if path.is_dir() {
            let entries = std::fs::read_dir(path).map_err(|error| Error::io("read", path, &error))?;
            let is_image = |file: &PathBuf| {
                let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                !name.starts_with('.') && [".png", ".jpg", ".jpeg"].iter().any(|end| name.ends_with(end))
            };
            let mut files: Vec<PathBuf> =
                entries.flatten().map(|entry| entry.path()).filter(is_image).collect();
            // Numbers need not be padded.
            files.sort_by_key(|file| (file.as_os_str().len(), file.clone()));
            if files.len() < count {
                let error =
                    Error::new(format!("it has {} PNG or JPEG plates, for {count} pictures", files.len()));
                return Err(error
                    .in_file(path)
                    .mend("draw fewer with --frames, or set --fps to the footage's"));
            }
            files
        } else if let Some((before, rest)) = name.split_once('#').filter(|_| !path.exists()) {
            let (after, digits) =
                (rest.trim_start_matches('#'), 1 + rest.bytes().take_while(|&byte| byte == b'#').count());
            numbers.map(|number| path.with_file_name(format!("{before}{number:0digits$}{after}"))).collect()
        } else {
            vec![path.into()]
        };
        match files.iter().find(|file| !file.is_file()) {
            Some(missing) => Err(Error::new("there is no such plate")
                .in_file(missing)
                .mend("check its name; --start-frame numbers a sequence")),
            None => Ok(Self { files, last: None }),
        }
    }

    /// Of the first.
    pub fn size(&self) -> Result<Size> {
        read(&self.files[0]).map(|plate| Size { width: plate.width(), height: plate.height() })
    }

    /// That of the picture with this `index` in the shot, stretched to a `size`.
    pub fn get(&mut self, index: usize, Size { width, height }: Size) -> Result<&RgbaImage> {
        let index = index.min(self.files.len() - 1);
        let plate = match self.last.take() {
            Some((last, plate)) if last == index => plate,
            _ => resize(&read(&self.files[index])?, width, height, FilterType::CatmullRom),
        };
        Ok(&self.last.insert((index, plate)).1)
    }
}

fn read(file: &Path) -> Result<RgbaImage> {
    let decoded = decode_texture(read_bytes(file, MAX_IMAGE_BYTES as u64)?, Default::default(), false, &[]);
    let Texture { width, height, pixels, .. } = decoded.map_err(|error| error.in_file(file))?;
    Ok(RgbaImage::from_raw(width, height, pixels).expect("each pixel has four bytes"))
}
