// Colours the chase camera's pixels. gl.rs compiles this once for each of TEXTURED, SOLID and ROUND, so that
// each pixel pays only for its own kind, and defines IN, SAMPLE and RESULT to suit the GLSL version.

uniform sampler2D map_texture;
uniform vec3 haze_colour;
// A hole is cut round the followed worm in all that stands before it. The hole's centre is in camera space.
uniform vec3 cut_centre;
uniform float cut_radius;
// Nothing at or below this height is cut away.
uniform float cut_above;

IN vec3 v_camera_space;
IN vec2 v_uv;
IN float v_radius;
IN float v_height;
IN vec4 v_colour;

void main() {
    vec4 colour = v_colour;
    float depth = v_camera_space.z;
#ifdef TEXTURED
    // The bias picks a sharper mipmap than usual, since the ground is seen at a slant.
    colour *= SAMPLE(map_texture, v_uv, -0.8);
#endif
#if defined(TEXTURED) || defined(SOLID)
    float from_centre = length(v_camera_space.xy * cut_centre.z / depth - cut_centre.xy);
    // The hole is wider for every other pixel, which stipples its rim.
    float is_odd = mod(floor(gl_FragCoord.x) + floor(gl_FragCoord.y), 2.0);
    bool is_in_hole = from_centre < cut_radius * (1.0 + 0.35 * is_odd);
    bool is_before_worm = depth < cut_centre.z - min(0.3 * cut_radius, 6.0);
    if (v_height > cut_above && is_before_worm && is_in_hole) discard;
#endif
#ifdef ROUND
    float distance_squared = dot(v_uv, v_uv);
    if (distance_squared > 1.0) discard;
    if (v_radius > 0.0) {
        // A ball is shaded, and has a highlight.
        vec3 normal = vec3(v_uv, sqrt(1.0 - distance_squared));
        float light = max(dot(normal, vec3(-0.35, 0.6, 0.72)), 0.0);
        colour.rgb = colour.rgb * (0.42 + 0.62 * light) + colour.a * 0.25 * pow(light, 24.0);
    } else if (v_radius < 0.0) {
        // A flat disc has a soft edge.
        colour *= 1.0 - smoothstep(0.75, 1.0, distance_squared);
    }
#endif
    float haze = smoothstep(260.0, 2100.0, depth);
    RESULT = vec4(mix(colour.rgb, haze_colour * colour.a, haze), colour.a);
}
