// What the factorizations of this folder share. Each is a series of steps, and step k takes a multiple of one vector
// from every column after column k. A work group keeps a few whole columns in its registers, so a step costs barriers
// and not a pass. In one pass the groups take the steps of the columns that the last pass finished, and then the
// leftmost group finishes its own. A matrix is stored by columns, which are padded with zeros to whole texels.
#include "math/divide.glsl"

layout(local_size_x = THREADS) in;

uniform uint texels, columns; // Of each matrix.
uniform uint width, parts;    // A group has `width` columns, and `parts` threads share each.
uniform uint sources;         // The columns of each matrix in `finished`.
uniform uint first, last;     // The steps to take from there.
uniform uint backwards;       // Whether they go from last to first.
uniform uint done, steps;     // The columns that are finished, and those that will be in the end.

// A thread has two roles. It keeps texels part, part + parts and so on of one column; and it handles texel number
// `thread` of each step's vector.
uint matrix, thread, lane, part, column;
vec4 own[8];
shared float step_vector[4 * THREADS];

vec4 vector4(uint i) {
    return vec4(step_vector[4u * i], step_vector[4u * i + 1u], step_vector[4u * i + 2u], step_vector[4u * i + 3u]);
}
void set_vector4(uint i, vec4 x) {
    step_vector[4u * i] = x.x, step_vector[4u * i + 1u] = x.y;
    step_vector[4u * i + 2u] = x.z, step_vector[4u * i + 3u] = x.w;
}
uint place_of(int i) { return part + uint(i) * parts; }
uvec4 vector_rows() { return consecutive(4u * thread); }
vec4 below(uint k, vec4 x) { return mix(vec4(0.0), x, greaterThan(vector_rows(), uvec4(k))); }

// Each method defines these, and all threads call them. A note is a number that a method keeps for each step.
void begin();
// The thread's texel of column k when it is finished. Until then the column is in `step_vector`.
vec4 finish(uint k, vec4 raw, out float note);
// The thread's texel of the vector, from that of a finished column. A barrier follows.
vec4 vector_of(uint k, vec4 texel, float note);
// How many times the vector is taken from the thread's column.
float weight(uint k, float note);
// Writes the notes for the next pass.
void end();

uint step_of(uint count) { return backwards != 0u ? first + last - 1u - count : count; }

// Whether the vector of step k can be other than zero in any thread's texel i.
bool touches(uint k, int i) {
#ifdef PIVOTS
    return true;
#else
    return 4u * parts * uint(i + 1) > k;
#endif
}

vec4 source(uint count) {
    return count < last && thread < texels ? finished4((matrix * sources + step_of(count)) * texels + thread)
                                           : vec4(0.0);
}

float note_of(uint count) {
#ifdef NOTES
    return notes(4u * matrix * texels + step_of(count));
#else
    return 0.0;
#endif
}

void main() {
    uint across = (columns + width - 1u) / width, left = group_number() % across * width;
    matrix = group_number() / across, thread = gl_LocalInvocationIndex;
    lane = thread % width, part = thread / width, column = part < parts ? left + lane : columns;
    uint start = (matrix * columns + column) * texels;
    for (int i = 0; i < 8; ++i)
        own[i] = column < columns && place_of(i) < texels ? held4(start + place_of(i)) : vec4(0.0);

    bool leads = left == done && steps > 0u;
    uint stop = leads ? max(min(left + width, steps), last) : last;
    if (left >= done) {
        begin();
        // A step is shorter than a fetch.
        vec4 next = source(first), after_next = source(first + 1u);
        float next_note = note_of(first);
        for (uint count = first; count < stop; ++count) {
            uint k = step_of(count);
            vec4 texel = next;
            float note = next_note;
            next = after_next, after_next = source(count + 2u), next_note = note_of(count + 1u);
            if (count >= last) {
                if (column == k)
                    for (int i = 0; i < 8; ++i) set_vector4(place_of(i), own[i]);
                barrier();
                texel = finish(k, thread < texels ? vector4(thread) : vec4(0.0), note);
                if (thread < texels) write0((matrix * columns + k) * texels + thread, texel);
                barrier();
            }
            vec4 taken = vector_of(k, texel, note);
            if (thread < 8u * parts) set_vector4(thread, taken);
            barrier();
            float multiple = weight(k, note);
            if (column < columns)
                for (int i = 0; i < 8; ++i)
                    if (touches(k, i)) own[i] = fma(vector4(place_of(i)), vec4(-multiple), own[i]);
            barrier();
        }
        if (leads) end();
    }
    if (column < columns && !(leads && column < stop))
        for (int i = 0; i < 8; ++i)
            if (place_of(i) < texels) write0(start + place_of(i), own[i]);
}
