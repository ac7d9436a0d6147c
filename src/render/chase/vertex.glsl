// Projects a Vertex3d (mesh.rs) through the chase camera. Lengths are in px of the field.
// gl.rs defines IN and OUT to suit the GLSL version.

uniform vec3 camera_position;
// The columns are the camera's right, up and forward directions.
uniform mat3 camera_axes;
// The focal length, in half widths and half heights of the pane.
uniform vec2 focal_length;

IN vec3 position;
IN vec2 uv;
IN float radius;
IN vec4 colour;

// How far the vertex is to the right of, above and in front of the camera.
OUT vec3 v_camera_space;
OUT vec2 v_uv;
OUT float v_radius;
OUT float v_height;
OUT vec4 v_colour;

const float NEAR = 4.0;
const float FAR = 16000.0;

void main() {
    // A ball's four vertices all lie at its centre. They are spread here into a square that faces the camera.
    vec3 ball_corner = vec3(uv * max(radius, 0.0), 0.0);
    v_camera_space = (position - camera_position) * camera_axes + ball_corner;
    v_uv = uv;
    v_radius = radius;
    v_height = position.z;
    v_colour = colour;
    float depth = v_camera_space.z;
    float clip_z = (depth * (FAR + NEAR) - 2.0 * FAR * NEAR) / (FAR - NEAR);
    gl_Position = vec4(v_camera_space.xy * focal_length, clip_z, depth);
}
