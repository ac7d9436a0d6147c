//! The 3D drawing behind the chase camera, which follows a worm from behind. The rules stay flat: a
//! mode's view only gives its shapes a height, and lists them in a [`Scene3d`].

mod camera;
mod gl;
mod mesh;
mod renderer;
mod scene;

pub use camera::{ChaseCamera, ChaseFollower};
pub use mesh::Mesh3d;
pub use renderer::ChaseRenderer;
pub use scene::{RenderPass, Scene3d};
