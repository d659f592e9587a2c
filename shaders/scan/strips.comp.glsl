// The compute back end cuts a page into strips of consecutive elements, and an invocation walks along each. Textures
// are stored in tiles, so neighbouring invocations take strips that lie above one another, and together read whole
// tiles. A work group is four strips wide, since what it learns about four consecutive strips fills a texel.
layout(local_size_x = 8, local_size_y = 4) in;

uniform uint size;          // The elements in the page.
uniform uint strip_length;  // A power of two, and at least 16.
uniform uint strips_across; // The strips in a row of the texture, as a multiple of 4.

uint own_strip() {
    uint groups_across = strips_across / 4u;
    uint row = group_number() / groups_across * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    return row * strips_across + group_number() % groups_across * 4u + gl_LocalInvocationID.y;
}

// Whether this invocation writes the texel that describes its own strip and the next three.
bool leads(uint strip) { return strip % 4u == 0u && strip * strip_length < size; }

// For that, each strip has a slot in an array in shared memory.
#define SHARED(Type, name) shared Type name[4][gl_WorkGroupSize.x]
#define OWN(name) name[gl_LocalInvocationID.y][gl_LocalInvocationID.x]
#define SLOT(name, i) name[i][gl_LocalInvocationID.x]
#define FOUR(name) SLOT(name, 0), SLOT(name, 1), SLOT(name, 2), SLOT(name, 3)
