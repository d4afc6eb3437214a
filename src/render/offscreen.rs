//! Pictures with no window.

use std::path::Path;
use std::sync::{Arc, mpsc};

use glam::Vec3;
use image::{ImageEncoder, RgbaImage};

use super::{Camera, Gpu, Moment, Renderer, Size};
use crate::crowd::Stage;
use crate::error::{Error, Result};
use crate::files::write_atomically;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    target: wgpu::TextureView,
    readback: wgpu::Buffer,
    padded_row: u32,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, stage: Arc<Stage>, size: Size) -> Result<Self> {
        let (Size { width, height }, longest) = (size, gpu.longest_side());
        if width.min(height) == 0 || width.max(height) > longest {
            return Err(Error::new(format!("this graphics adapter cannot draw {width}x{height} pixels"))
                .mend(format!("keep each side from 1 to {longest}")));
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let padded_row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let offscreen = Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu, stage, FORMAT),
            target: gpu.texture(size.into(), FORMAT, 1, usage).create_view(&Default::default()),
            readback: gpu.blank_buffer(wgpu::BufferUsages::MAP_READ, padded_row as usize * height as usize),
            padded_row,
        };
        gpu.check().map(|()| offscreen)
    }

    pub fn picture(&mut self, camera: &Camera, to_sun: Vec3, moment: Moment) -> Result<RgbaImage> {
        self.renderer.draw(&self.target, camera, to_sun, moment);
        let texture = self.target.texture();
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.padded_row), ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let readback = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), readback, texture.size());
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.check()?;

        let (sender, mapped) = mpsc::channel();
        self.readback.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(unreadable)?;
        mapped.recv().map_err(unreadable)?.map_err(unreadable)?;
        let mut picture = RgbaImage::new(texture.width(), texture.height());
        let padded = self.readback.get_mapped_range(..).map_err(unreadable)?;
        let row = 4 * texture.width() as usize;
        for (row, padded) in picture.chunks_mut(row).zip(padded.chunks(self.padded_row as usize)) {
            row.copy_from_slice(&padded[..row.len()]);
        }
        drop(padded);
        self.readback.unmap();
        Ok(picture)
    }
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot read the picture back from the graphics adapter: {error}"))
}

pub fn save_png(picture: &RgbaImage, path: &Path) -> Result<()> {
    let opaque: Vec<u8> =
        picture.as_chunks().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    write_atomically(path, |out| {
        image::codecs::png::PngEncoder::new(out)
            .write_image(&opaque, picture.width(), picture.height(), image::ExtendedColorType::Rgb8)
            .map_err(std::io::Error::other)
    })
}
