//! Buffers and textures: making them, and reading them back.

use std::sync::mpsc;

use image::RgbaImage;
use wgpu::util::DeviceExt;

use super::Gpu;
use crate::camera::Size;
use crate::error::{Error, Result};

impl Gpu {
    pub fn buffer(&self, usage: wgpu::BufferUsages, contents: &[impl bytemuck::Pod]) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(contents);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// A buffer to be written or copied into.
    pub fn blank_buffer(&self, usage: wgpu::BufferUsages, bytes: usize) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn texture(
        &self,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&descriptor(size, format, samples, usage))
    }

    /// A texture to be read by shaders. `texels` are those of each of its `levels` in turn.
    pub fn image(
        &self,
        size: Size,
        format: wgpu::TextureFormat,
        levels: u32,
        texels: &[u8],
    ) -> wgpu::TextureView {
        let plain = descriptor(size.into(), format, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let descriptor = wgpu::TextureDescriptor { mip_level_count: levels, ..plain };
        let texture =
            self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), texels);
        texture.create_view(&Default::default())
    }

    /// A buffer's contents, once all that was submitted is done.
    pub fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
        let copy = self.blank_buffer(wgpu::BufferUsages::MAP_READ, buffer.size() as usize);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        self.queue.submit([encoder.finish()]);
        self.mapped(&copy, |bytes| {
            bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
        })
    }

    /// A `texture` of four bytes a texel, once all that was submitted is done.
    pub fn read_picture(&self, texture: &wgpu::Texture) -> Result<RgbaImage> {
        let mut picture = RgbaImage::new(texture.width(), texture.height());
        let row = 4 * texture.width() as usize;
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let buffer = &self.blank_buffer(wgpu::BufferUsages::MAP_READ, padded_row * texture.height() as usize);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row as u32), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        self.mapped(buffer, |padded| {
            for (row, padded) in picture.chunks_mut(row).zip(padded.chunks(padded_row)) {
                row.copy_from_slice(&padded[..row.len()]);
            }
        })?;
        Ok(picture)
    }

    /// Waits for all that was submitted, and shows `look` a buffer that can be mapped.
    fn mapped<T>(&self, buffer: &wgpu::Buffer, look: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.check()?;
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(unreadable)?;
        mapped.recv().map_err(unreadable)?.map_err(unreadable)?;
        let seen = look(&buffer.get_mapped_range(..).map_err(unreadable)?);
        buffer.unmap();
        Ok(seen)
    }

    pub fn smooth_sampler(&self, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare,
            ..Default::default()
        })
    }
}

impl From<Size> for wgpu::Extent3d {
    fn from(size: Size) -> Self {
        Self { width: size.width, height: size.height, depth_or_array_layers: 1 }
    }
}

fn descriptor(
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let dimension = wgpu::TextureDimension::D2;
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot read back from the graphics adapter: {error}"))
}
