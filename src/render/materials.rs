//! A model's materials and textures on the device.

use wgpu::ShaderStages;

use super::gpu::{Gpu, UNIFORM, image_binding};
use super::mipmaps::Mipmaps;
use crate::anim::figure::{Material, Texture, Wrap};
use crate::camera::Size;

pub fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    gpu.layout(&[
        (ShaderStages::VERTEX_FRAGMENT, UNIFORM),
        (ShaderStages::FRAGMENT, image_binding(true)),
        (ShaderStages::FRAGMENT, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
    ])
}

/// A group of that `layout` for each of the `materials`.
pub fn bind(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    materials: &[Material],
    textures: &[Texture],
) -> Vec<wgpu::BindGroup> {
    let textures: Vec<_> = textures.iter().map(|texture| upload(gpu, texture)).collect();
    let plain = (gpu.image(Size { width: 1, height: 1 }, SRGB, 1, &[255; 4]), gpu.smooth_sampler(None));
    let group = |material: &Material| {
        let (texture, sampler) = material.texture.map_or(&plain, |at| &textures[at]);
        // `Material` in the shaders.
        let settings = [material.colour, [material.cut_off.unwrap_or(0.0), material.tinted.into(), 0.0, 0.0]];
        let settings = gpu.buffer(wgpu::BufferUsages::UNIFORM, &settings);
        gpu.bind(
            layout,
            &[
                settings.as_entire_binding(),
                wgpu::BindingResource::TextureView(texture),
                wgpu::BindingResource::Sampler(sampler),
            ],
        )
    };
    materials.iter().map(group).collect()
}

const SRGB: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

fn upload(gpu: &Gpu, texture: &Texture) -> (wgpu::TextureView, wgpu::Sampler) {
    let size = Size { width: texture.width, height: texture.height };
    let Mipmaps { size, levels, pixels } = Mipmaps::of(size, &texture.pixels, gpu.longest_side());
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if texture.nearest { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    (gpu.image(size, SRGB, levels, &pixels), sampler)
}
