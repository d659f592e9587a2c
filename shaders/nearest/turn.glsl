// The samples as the fragment screen takes them: centred, and transposed band by band. Each half of a band has a line
// of texels for each feature, and a texel holds that feature of four samples.
#include "math/arithmetic.glsl"

uniform uint rows, band_bits;
uniform uvec4 features; // As an axis.

void kernel(uint texel) {
    uint half_band = texel >> band_bits, within = texel - (half_band << band_bits);
    uint feature = coordinate(half_band, features);
    uvec4 row = min(consecutive(4u * ((half_band << band_bits) + within)), rows - 1u),
          index = row * features.x + feature;
    vec4 x = vec4(samples(index.x), samples(index.y), samples(index.z), samples(index.w));
#ifdef FACTORS
    vec4 scales = factors4(row.x / 4u);
    for (int i = 0; i < 4; ++i) x[i] = tx_multiply(x[i], scales[i]);
#endif
    precise vec4 centred = x - centre(feature);
    write0(texel, centred);
}
