//! Draws batches in eframe's own GL context. It asks no more of it than egui does: OpenGL 2.1 or ES 2.

use super::mesh::{Mesh, Vertex};
use super::{Eye, Pass, World};
use crate::ui::theme;
use eframe::egui_glow::{Painter, ShaderVersion};
use eframe::glow::{self, HasContext};
use std::mem::offset_of;
use std::sync::{Arc, Weak};

/// The name, number of parts, type and offset of each.
const ATTRIBUTES: [(&str, i32, u32, usize); 4] = [
    ("at", 3, glow::FLOAT, offset_of!(Vertex, at)),
    ("uv", 2, glow::FLOAT, offset_of!(Vertex, uv)),
    ("radius", 1, glow::FLOAT, offset_of!(Vertex, radius)),
    ("colour", 4, glow::UNSIGNED_BYTE, offset_of!(Vertex, colour)),
];
const KINDS: [&str; 3] = ["PICTURE", "SOLID", "ROUND"];
/// Of the distance to the worm.
const CUT_SHARE: f32 = 0.11;

#[derive(Default)]
pub struct GlRenderer {
    /// Made when first needed. A failure is reported once.
    device: Option<Option<Device>>,
}

struct Device {
    programs: Vec<glow::Program>,
    /// None on a GL too old to have or need one.
    array: Option<glow::VertexArray>,
    /// Vertices and indices.
    buffers: Vec<(Weak<Mesh>, [glow::Buffer; 2])>,
}

impl GlRenderer {
    pub fn draw(&mut self, painter: &Painter, eye: &Eye, world: &World) {
        let report = |error: &String| log::error!("The chase camera cannot draw: {error}");
        // SAFETY: egui calls back with its context current, and every object is made in that context.
        unsafe {
            let device = self.device.get_or_insert_with(|| Device::new(painter.gl()).inspect_err(report).ok());
            if device.as_mut().is_some_and(|device| device.draw(painter, eye, world).inspect_err(report).is_err()) {
                *device = None;
            }
        }
    }
}

impl Device {
    unsafe fn new(gl: &glow::Context) -> Result<Device, String> {
        unsafe {
            // egui uses one wherever there is one, and sets up its attributes only once.
            let has_arrays = gl.version().major >= 3
                || gl
                    .supported_extensions()
                    .iter()
                    .any(|name| name.ends_with("ARB_vertex_array_object") || name.ends_with("OES_vertex_array_object"));
            let array = has_arrays.then(|| gl.create_vertex_array()).transpose()?;
            Ok(Device {
                programs: KINDS.iter().map(|kind| link(gl, kind)).collect::<Result<_, _>>()?,
                array,
                buffers: Vec::new(),
            })
        }
    }

    unsafe fn draw(&mut self, painter: &Painter, eye: &Eye, world: &World) -> Result<(), String> {
        let (gl, subject) = (painter.gl(), eye.view(eye.subject, 8.0));
        unsafe {
            gl.clear(glow::DEPTH_BUFFER_BIT);
            gl.depth_func(glow::LEQUAL);
            self.array.inspect(|_| gl.bind_vertex_array(self.array));
            for run in world.batches.chunk_by(|a, b| (a.pass, a.texture.is_some()) == (b.pass, b.texture.is_some())) {
                let (pass, has_texture) = (run[0].pass, run[0].texture.is_some());
                let program = self.programs[if has_texture { 0 } else { 1 + usize::from(pass != Pass::Solid) }];
                let uniform = |name| gl.get_uniform_location(program, name);
                gl.use_program(Some(program));
                gl.uniform_3_f32_slice(uniform("eye").as_ref(), &eye.at);
                gl.uniform_matrix_3_f32_slice(uniform("axes").as_ref(), false, eye.axes.as_flattened());
                gl.uniform_2_f32(
                    uniform("focal").as_ref(),
                    2.0 * eye.focal / eye.rect.width(),
                    2.0 * eye.focal / eye.rect.height(),
                );
                gl.uniform_3_f32_slice(uniform("haze").as_ref(), &theme::HAZE.to_normalized_gamma_f32()[..3]);
                gl.uniform_3_f32_slice(uniform("subject").as_ref(), &subject);
                gl.uniform_1_f32(uniform("cut_radius").as_ref(), CUT_SHARE * subject[2]);
                gl.uniform_1_f32(uniform("cut_above").as_ref(), world.harmless_px);
                if pass == Pass::Ground {
                    gl.disable(glow::DEPTH_TEST)
                } else {
                    gl.enable(glow::DEPTH_TEST)
                }
                gl.depth_mask(pass != Pass::Glow);
                for batch in run.iter().filter(|batch| !batch.mesh.indices.is_empty()) {
                    gl.bind_texture(glow::TEXTURE_2D, batch.texture.and_then(|id| painter.texture(id)));
                    self.bind(gl, &batch.mesh)?;
                    gl.draw_elements(glow::TRIANGLES, batch.mesh.indices.len() as i32, glow::UNSIGNED_INT, 0);
                }
            }
            gl.depth_mask(true);
            (0..ATTRIBUTES.len() as u32).for_each(|index| gl.disable_vertex_attrib_array(index));
            for (_, buffers) in self.buffers.extract_if(.., |(mesh, _)| mesh.strong_count() == 0) {
                buffers.into_iter().for_each(|buffer| gl.delete_buffer(buffer));
            }
        }
        Ok(())
    }

    /// Uploads it if it is new, into the buffers of one that is gone.
    unsafe fn bind(&mut self, gl: &glow::Context, mesh: &Arc<Mesh>) -> Result<(), String> {
        let known = self.buffers.iter().position(|(known, _)| known.as_ptr() == Arc::as_ptr(mesh));
        unsafe {
            let index = match known.or_else(|| self.buffers.iter().position(|(other, _)| other.strong_count() == 0)) {
                Some(index) => index,
                None => {
                    self.buffers.push((Weak::new(), [gl.create_buffer()?, gl.create_buffer()?]));
                    self.buffers.len() - 1
                }
            };
            self.buffers[index].0 = Arc::downgrade(mesh);
            let parts = [
                (glow::ARRAY_BUFFER, bytemuck::cast_slice(&mesh.vertices)),
                (glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&mesh.indices)),
            ];
            for ((target, bytes), buffer) in parts.into_iter().zip(self.buffers[index].1) {
                gl.bind_buffer(target, Some(buffer));
                known.is_none().then(|| gl.buffer_data_u8_slice(target, bytes, glow::DYNAMIC_DRAW));
            }
            for (index, (_, parts, kind, offset)) in (0..).zip(ATTRIBUTES) {
                gl.vertex_attrib_pointer_f32(
                    index,
                    parts,
                    kind,
                    kind != glow::FLOAT,
                    size_of::<Vertex>() as i32,
                    offset as i32,
                );
                gl.enable_vertex_attrib_array(index);
            }
        }
        Ok(())
    }
}

unsafe fn link(gl: &glow::Context, kind: &str) -> Result<glow::Program, String> {
    let version = ShaderVersion::get(gl);
    let [vertex_words, fragment_words] = match version.is_new_shader_interface() {
        true => ["#define IN in\n#define OUT out", "#define IN in\n#define SAMPLE texture\nout vec4 RESULT;"],
        false => [
            "#define IN attribute\n#define OUT varying",
            "#define IN varying\n#define SAMPLE texture2D\n#define RESULT gl_FragColor",
        ],
    };
    let precision = if version.is_embedded() { "precision highp float;" } else { "" };
    let stages = [
        (glow::VERTEX_SHADER, vertex_words, include_str!("vertex.glsl")),
        (glow::FRAGMENT_SHADER, fragment_words, include_str!("fragment.glsl")),
    ];
    unsafe {
        let program = gl.create_program()?;
        for (stage, words, source) in stages {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(
                shader,
                &format!("{}\n#define {kind}\n{precision}\n{words}\n{source}", version.version_declaration()),
            );
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(gl.get_shader_info_log(shader));
            }
            gl.attach_shader(program, shader);
        }
        (0..).zip(ATTRIBUTES).for_each(|(index, (name, ..))| gl.bind_attrib_location(program, index, name));
        gl.link_program(program);
        if gl.get_program_link_status(program) { Ok(program) } else { Err(gl.get_program_info_log(program)) }
    }
}
