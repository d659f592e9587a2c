// Makes a kernel a compute shader. Textures are stored in small tiles, two texels wide at their finest, so a work
// group covers a tall block and not a row.
layout(local_size_x = 2, local_size_y = 64) in;

uniform uvec2 corner_group; // Where this dispatch starts, if the pass takes several.

void main() {
    uvec2 place = (gl_WorkGroupID.xy + corner_group) * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy;
    uint texel = place.y * output_width + place.x;
    if (place.x < output_width && texel < output_texels) kernel(texel);
}
