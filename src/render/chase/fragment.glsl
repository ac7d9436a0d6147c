// Compiled once for each of PICTURE, SOLID and ROUND, so that each pixel pays only for its own kind.
uniform sampler2D picture;
uniform vec3 haze;
// The worm that is followed, as the camera sees it.
uniform vec3 subject;
uniform float cut_radius;
uniform float cut_above;

IN vec3 v_view;
IN vec2 v_uv;
IN float v_radius;
IN float v_height;
IN vec4 v_colour;

void main() {
    vec4 colour = v_colour;
#ifdef PICTURE
    // Sharper than usual, since the ground is seen at a slant.
    colour *= SAMPLE(picture, v_uv, -0.8);
#endif
#if defined(PICTURE) || defined(SOLID)
    // A hole round the worm in all that stands before it, with a stippled rim.
    float off = length(v_view.xy * subject.z / v_view.z - subject.xy);
    float is_odd = mod(floor(gl_FragCoord.x) + floor(gl_FragCoord.y), 2.0);
    if (v_height > cut_above && v_view.z < subject.z - min(0.3 * cut_radius, 6.0) && off < cut_radius * (1.0 + 0.35 * is_odd)) discard;
#endif
#ifdef ROUND
    float out_squared = dot(v_uv, v_uv);
    if (out_squared > 1.0) discard;
    if (v_radius > 0.0) {
        float light = max(dot(vec3(v_uv, sqrt(1.0 - out_squared)), vec3(-0.35, 0.6, 0.72)), 0.0);
        colour.rgb = colour.rgb * (0.42 + 0.62 * light) + colour.a * 0.25 * pow(light, 24.0);
    } else if (v_radius < 0.0) {
        colour *= 1.0 - smoothstep(0.75, 1.0, out_squared);
    }
#endif
    float far = smoothstep(260.0, 2100.0, v_view.z);
    RESULT = vec4(mix(colour.rgb, haze * colour.a, far), colour.a);
}
