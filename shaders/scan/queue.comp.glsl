// A queue through which a strip writes entries, a pair of texels at a time. It is pasted for each output, with ENTRY
// and ENTRY4 as the types, WRITE as the function that stores a texel, and NAME() giving its names a prefix. Registers
// cannot be indexed, so entries are shifted in; a queue in shared memory would leave room for fewer work groups.
#include "scan/pairs.glsl"

uint NAME(end), NAME(drained);                         // As positions in the output.
ENTRY4 NAME(latest) = ENTRY4(0);                       // The last four entries.
ENTRY4 NAME(full) = ENTRY4(0), NAME(held) = ENTRY4(0); // The last whole texel, and the one before it.

void NAME(start)(uint first) { NAME(end) = NAME(drained) = first; }

void NAME(push_if)(bool wanted, ENTRY x) {
    NAME(latest) = wanted ? ENTRY4(NAME(latest).yzw, x) : NAME(latest);
    NAME(end) += uint(wanted);
    NAME(full) = NAME(end) % 4u == 0u ? NAME(latest) : NAME(full);
}

// Call it after every four pushes at the latest.
void NAME(drain)() {
    if (NAME(end) - NAME(drained) < 4u) return;
    NAME(drained) += 4u;
    if (NAME(drained) % 8u == 0u) {
        uint texel = paired(NAME(drained) / 4u - 2u);
        WRITE(texel, NAME(held));
        WRITE(texel + pair_width, NAME(full));
    }
    NAME(held) = NAME(full);
}

// Fills up the last pair.
void NAME(close)() {
    for (NAME(drain)(); NAME(end) % 8u != 0u; NAME(drain)()) NAME(push_if)(true, ENTRY(0));
}

#undef ENTRY
#undef ENTRY4
#undef WRITE
#undef NAME
