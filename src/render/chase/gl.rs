//! Draws a scene in eframe's own GL context. It asks no more of that than egui does: OpenGL 2.1 or ES 2.
//!
//! Every unsafe function here needs that context to be current.

use super::camera::ChaseCamera;
use super::mesh::{Mesh3d, Vertex3d};
use super::scene::{DrawCall, RenderPass, Scene3d};
use crate::ui::theme;
use eframe::egui_glow::{Painter, ShaderVersion};
use eframe::glow::{self, HasContext};
use std::mem::offset_of;
use std::sync::{Arc, Weak};

/// The radius of the hole that is cut round the followed worm, as a share of the distance to it.
const CUT_SHARE: f32 = 0.11;
/// The height above the ground of that hole's centre.
const CUT_CENTRE_HEIGHT_PX: f32 = 8.0;

/// A field of [`Vertex3d`], as GL is told of it.
struct VertexAttribute {
    name: &'static str,
    components: i32,
    data_type: u32,
    offset: usize,
}

/// Each attribute's index here is its location in the shaders.
const ATTRIBUTES: [VertexAttribute; 4] = [
    VertexAttribute { name: "position", components: 3, data_type: glow::FLOAT, offset: offset_of!(Vertex3d, position) },
    VertexAttribute { name: "uv", components: 2, data_type: glow::FLOAT, offset: offset_of!(Vertex3d, uv) },
    VertexAttribute { name: "radius", components: 1, data_type: glow::FLOAT, offset: offset_of!(Vertex3d, radius) },
    VertexAttribute {
        name: "colour",
        components: 4,
        data_type: glow::UNSIGNED_BYTE,
        offset: offset_of!(Vertex3d, colour),
    },
];

/// The chase camera's objects on the graphics card.
pub struct GlResources {
    textured_program: glow::Program,
    solid_program: glow::Program,
    round_program: glow::Program,
    /// None on a GL too old to have or need one.
    vertex_array: Option<glow::VertexArray>,
    uploaded: Vec<UploadedMesh>,
}

/// The buffers that hold a mesh. They are reused or deleted once the mesh has been dropped.
struct UploadedMesh {
    mesh: Weak<Mesh3d>,
    vertices: glow::Buffer,
    indices: glow::Buffer,
}

impl UploadedMesh {
    fn is_unused(&self) -> bool {
        self.mesh.strong_count() == 0
    }
}

impl GlResources {
    pub unsafe fn new(gl: &glow::Context) -> Result<GlResources, String> {
        // egui uses a vertex array wherever GL has them, and sets up its attributes only once, so drawing
        // here must not disturb that array.
        let is_array_extension =
            |name: &String| name.ends_with("ARB_vertex_array_object") || name.ends_with("OES_vertex_array_object");
        let has_arrays = gl.version().major >= 3 || gl.supported_extensions().iter().any(is_array_extension);
        unsafe {
            Ok(GlResources {
                vertex_array: if has_arrays { Some(gl.create_vertex_array()?) } else { None },
                textured_program: build_program(gl, "TEXTURED")?,
                solid_program: build_program(gl, "SOLID")?,
                round_program: build_program(gl, "ROUND")?,
                uploaded: Vec::new(),
            })
        }
    }

    pub unsafe fn draw(&mut self, painter: &Painter, camera: &ChaseCamera, scene: &Scene3d) -> Result<(), String> {
        let gl = painter.gl();
        let share_settings =
            |a: &DrawCall, b: &DrawCall| a.pass == b.pass && a.texture.is_some() == b.texture.is_some();
        unsafe {
            gl.clear(glow::DEPTH_BUFFER_BIT);
            gl.depth_func(glow::LEQUAL);
            if self.vertex_array.is_some() {
                gl.bind_vertex_array(self.vertex_array);
            }
            for calls in scene.draw_calls.chunk_by(share_settings) {
                use_program(gl, self.program_for(&calls[0]), camera, scene);
                set_depth_mode(gl, calls[0].pass);
                for call in calls.iter().filter(|call| !call.mesh.indices.is_empty()) {
                    gl.bind_texture(glow::TEXTURE_2D, call.texture.and_then(|id| painter.texture(id)));
                    self.bind_mesh(gl, &call.mesh)?;
                    gl.draw_elements(glow::TRIANGLES, call.mesh.indices.len() as i32, glow::UNSIGNED_INT, 0);
                }
            }
            gl.depth_mask(true);
            for location in 0..ATTRIBUTES.len() as u32 {
                gl.disable_vertex_attrib_array(location);
            }
            for unused in self.uploaded.extract_if(.., |uploaded| uploaded.is_unused()) {
                gl.delete_buffer(unused.vertices);
                gl.delete_buffer(unused.indices);
            }
        }
        Ok(())
    }

    fn program_for(&self, call: &DrawCall) -> glow::Program {
        if call.texture.is_some() {
            self.textured_program
        } else if call.pass == RenderPass::Solid {
            self.solid_program
        } else {
            self.round_program
        }
    }

    /// Makes `mesh` the one that is drawn next, and uploads it if it is new.
    unsafe fn bind_mesh(&mut self, gl: &glow::Context, mesh: &Arc<Mesh3d>) -> Result<(), String> {
        let known = self.uploaded.iter().position(|uploaded| uploaded.mesh.as_ptr() == Arc::as_ptr(mesh));
        unsafe {
            let index = match known {
                Some(index) => index,
                None => self.find_or_create_buffers(gl)?,
            };
            let uploaded = &mut self.uploaded[index];
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(uploaded.vertices));
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(uploaded.indices));
            if known.is_none() {
                uploaded.mesh = Arc::downgrade(mesh);
                let vertices = bytemuck::cast_slice(&mesh.vertices);
                let indices = bytemuck::cast_slice(&mesh.indices);
                gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, vertices, glow::DYNAMIC_DRAW);
                gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, indices, glow::DYNAMIC_DRAW);
            }
            for (location, VertexAttribute { components, data_type, offset, .. }) in (0..).zip(ATTRIBUTES) {
                let is_normalised = data_type != glow::FLOAT;
                let stride = size_of::<Vertex3d>() as i32;
                gl.vertex_attrib_pointer_f32(location, components, data_type, is_normalised, stride, offset as i32);
                gl.enable_vertex_attrib_array(location);
            }
        }
        Ok(())
    }

    /// Returns the index of a pair of buffers that no mesh uses.
    unsafe fn find_or_create_buffers(&mut self, gl: &glow::Context) -> Result<usize, String> {
        if let Some(index) = self.uploaded.iter().position(UploadedMesh::is_unused) {
            return Ok(index);
        }
        let vertices = unsafe { gl.create_buffer()? };
        let indices = unsafe { gl.create_buffer()? };
        self.uploaded.push(UploadedMesh { mesh: Weak::new(), vertices, indices });
        Ok(self.uploaded.len() - 1)
    }
}

/// Selects `program`, and sets its uniforms.
unsafe fn use_program(gl: &glow::Context, program: glow::Program, camera: &ChaseCamera, scene: &Scene3d) {
    let focal_length = egui::Vec2::splat(2.0 * camera.focal_length) / camera.rect.size();
    let cut_centre @ [_, _, cut_depth] = camera.in_camera_space(camera.target, CUT_CENTRE_HEIGHT_PX);
    unsafe {
        let uniform = |name| gl.get_uniform_location(program, name);
        gl.use_program(Some(program));
        gl.uniform_3_f32_slice(uniform("camera_position").as_ref(), &camera.position);
        gl.uniform_matrix_3_f32_slice(uniform("camera_axes").as_ref(), false, camera.axes.as_flattened());
        gl.uniform_2_f32(uniform("focal_length").as_ref(), focal_length.x, focal_length.y);
        gl.uniform_3_f32_slice(uniform("haze_colour").as_ref(), &theme::HAZE.to_normalized_gamma_f32()[..3]);
        gl.uniform_3_f32_slice(uniform("cut_centre").as_ref(), &cut_centre);
        gl.uniform_1_f32(uniform("cut_radius").as_ref(), CUT_SHARE * cut_depth);
        gl.uniform_1_f32(uniform("cut_above").as_ref(), scene.cut_above_px);
    }
}

unsafe fn set_depth_mode(gl: &glow::Context, pass: RenderPass) {
    unsafe {
        if pass == RenderPass::Ground {
            gl.disable(glow::DEPTH_TEST);
        } else {
            gl.enable(glow::DEPTH_TEST);
        }
        gl.depth_mask(pass != RenderPass::Translucent);
    }
}

/// Compiles and links the shaders, with `variant` defined as a macro.
unsafe fn build_program(gl: &glow::Context, variant: &str) -> Result<glow::Program, String> {
    let version = ShaderVersion::get(gl);
    // These macros hide the differences between old and new GLSL.
    let is_new = version.is_new_shader_interface();
    let vertex_macros =
        if is_new { "#define IN in\n#define OUT out" } else { "#define IN attribute\n#define OUT varying" };
    let fragment_macros = if is_new {
        "#define IN in\n#define SAMPLE texture\nout vec4 RESULT;"
    } else {
        "#define IN varying\n#define SAMPLE texture2D\n#define RESULT gl_FragColor"
    };
    let precision = if version.is_embedded() { "precision highp float;" } else { "" };
    let header = format!("{}\n#define {variant}\n{precision}", version.version_declaration());
    let vertex_source = format!("{header}\n{vertex_macros}\n{}", include_str!("vertex.glsl"));
    let fragment_source = format!("{header}\n{fragment_macros}\n{}", include_str!("fragment.glsl"));
    unsafe {
        let program = gl.create_program()?;
        gl.attach_shader(program, compile_shader(gl, glow::VERTEX_SHADER, &vertex_source)?);
        gl.attach_shader(program, compile_shader(gl, glow::FRAGMENT_SHADER, &fragment_source)?);
        for (location, attribute) in (0..).zip(ATTRIBUTES) {
            gl.bind_attrib_location(program, location, attribute.name);
        }
        gl.link_program(program);
        if gl.get_program_link_status(program) { Ok(program) } else { Err(gl.get_program_info_log(program)) }
    }
}

unsafe fn compile_shader(gl: &glow::Context, stage: u32, source: &str) -> Result<glow::Shader, String> {
    unsafe {
        let shader = gl.create_shader(stage)?;
        gl.shader_source(shader, source);
        gl.compile_shader(shader);
        if gl.get_shader_compile_status(shader) { Ok(shader) } else { Err(gl.get_shader_info_log(shader)) }
    }
}
