// Copies one page of pixels into its part of an image for the host.
uniform uint first_pixel;
uniform uint pixel_count;

void kernel(uint texel) {
    if (texel - first_pixel >= pixel_count) discard;
    write0(texel, pixels4(texel - first_pixel));
}
