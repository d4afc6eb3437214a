//! Pictures with no window.

use std::sync::Arc;

use glam::Vec3;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, RgbaImage};

use super::gpu::Gpu;
use super::moment::Moment;
use super::plate::CutOut;
use super::renderer::{Layer, Renderer};
use crate::camera::{Camera, Size};
use crate::error::{Error, Result};
use crate::files::Destination;
use crate::stage::Stage;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub struct Offscreen {
    gpu: Gpu,
    pub renderer: Renderer,
    target: wgpu::TextureView,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, stage: Arc<Stage>, size: Size) -> Result<Self> {
        let (Size { width, height }, longest) = (size, gpu.longest_side());
        if width.min(height) == 0 || width.max(height) > longest {
            return Err(Error::new(format!("this graphics adapter cannot draw {width}x{height} pixels"))
                .mend(format!("keep each side from 1 to {longest}")));
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let offscreen = Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu, stage, FORMAT),
            target: gpu.texture(size.into(), FORMAT, 1, usage).create_view(&Default::default()),
        };
        gpu.check().map(|()| offscreen)
    }

    pub fn picture(&mut self, camera: &Camera, to_sun: Vec3, moment: Moment) -> Result<RgbaImage> {
        self.renderer.draw(&self.target, camera, to_sun, moment);
        self.gpu.read_picture(self.target.texture())
    }

    /// The walkers and their shadows alone. The set and the ground hide them and catch those, and are not seen.
    pub fn cut_out(&mut self, camera: &Camera, to_sun: Vec3, moment: Moment) -> Result<CutOut> {
        let nobody = Moment { records: &[], earlier: &[], ..moment };
        let [crowd, shaded, bare] = [(Layer::Crowd, moment), (Layer::Matte, moment), (Layer::Matte, nobody)]
            .map(|(layer, moment)| {
                self.renderer.layer = layer;
                self.picture(camera, to_sun, Moment { subject: None, ..moment })
            });
        self.renderer.layer = Layer::Picture;
        Ok(CutOut::new(&crowd?, &shaded?, &bare?))
    }
}

/// The peak signal-to-noise ratio of two pictures of one size, in decibels. It is infinite if they are equal.
pub fn likeness(one: &RgbaImage, other: &RgbaImage) -> f64 {
    let squares = one.iter().zip(other.iter()).map(|(one, other)| f64::from(one.abs_diff(*other)).powi(2));
    let bands = 3.0 * f64::from(one.width()) * f64::from(one.height());
    10.0 * (255.0 * 255.0 * bands / squares.sum::<f64>()).log10()
}

/// It has an alpha channel unless it is opaque throughout.
pub fn save_png(picture: &RgbaImage, destination: &Destination) -> Result<()> {
    let (picture, is_opaque) =
        (DynamicImage::from(picture.clone()), picture.pixels().all(|pixel| pixel[3] == u8::MAX));
    let picture = if is_opaque { picture.into_rgb8().into() } else { picture };
    destination.write(|out| picture.write_with_encoder(PngEncoder::new(out)).map_err(std::io::Error::other))
}
