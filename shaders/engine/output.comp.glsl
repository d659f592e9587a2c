// A compute shader writes to the same textures as a fragment shader, but as images, and anywhere it likes.
uniform uint output_width; // A power of two.
uniform uint output_texels;
uniform uint first_group; // A long pass is cut into several dispatches.

ivec2 output_place(uint texel) { return ivec2(texel & (output_width - 1u), texel >> findLSB(output_width)); }

uint group_number() { return first_group + gl_WorkGroupID.x; }
