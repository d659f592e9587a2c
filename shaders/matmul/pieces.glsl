// How a matrix product goes along its depth.
uniform uint pieces, piece_depth; // A long depth is cut into pieces, whose results are added afterwards.
uniform uint run;                 // The texels that are summed plainly before they are banked: a power of two.

// What is taken from each left row first.
vec4 centre_at(uint texel) {
#ifdef CENTRED
    return centre4(texel);
#else
    return vec4(0.0);
#endif
}
