// Forward substitution in l x = b, where l has ones on its diagonal. The columns of l are the finished ones.
#include "factor/columns.comp.glsl"
#include "factor/heads.comp.glsl"

void begin() {}

vec4 finish(uint k, vec4 raw, out float note) {
    note = 0.0;
    return raw;
}

vec4 vector_of(uint k, vec4 texel, float note) {
    share_heads(k);
    return below(k, texel);
}

float weight(uint k, float note) { return head(k); }
void end() {}
