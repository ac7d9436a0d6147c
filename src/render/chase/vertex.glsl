uniform vec3 eye;
// Right, up and forward.
uniform mat3 axes;
uniform vec2 focal;

IN vec3 at;
IN vec2 uv;
IN float radius;
IN vec4 colour;

OUT vec3 v_view;
OUT vec2 v_uv;
OUT float v_radius;
OUT float v_height;
OUT vec4 v_colour;

const float NEAR = 4.0;
const float FAR = 16000.0;

void main() {
    v_view = (at - eye) * axes + vec3(uv * max(radius, 0.0), 0.0);
    v_uv = uv;
    v_radius = radius;
    v_height = at.z;
    v_colour = colour;
    gl_Position = vec4(v_view.xy * focal, (v_view.z * (FAR + NEAR) - 2.0 * FAR * NEAR) / (FAR - NEAR), v_view.z);
}
