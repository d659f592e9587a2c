// One pass of the merge sort: joins neighbouring sorted runs. An invocation bisects to learn how many of the outputs
// before its own come from the left run (the "merge path"), and then merges its four in the ordinary way.
#include "sort/merge_path.glsl"

uniform uint row_length, run;

// A tie keeps their order, so the sort is stable.
bool overtakes(uint right, uint left) {
    T a = keys(left), b = keys(right);
#ifdef BY_ORIGIN
    return user(b, a) || (!user(a, b) && origins(right) < origins(left));
#else
    return user(b, a);
#endif
}

void kernel(uint texel) {
    uint index = 4u * texel, column = index % row_length, done = column % (2u * run);
    column -= done;
    uint first = index - done;
    uint middle = first + min(run, row_length - column), end = first + min(2u * run, row_length - column);

    uint taken = merge_path(first, middle, end, done), left = first + taken, right = middle + done - taken;
    uvec4 source;
    for (int lane = 0; lane < 4; ++lane) {
        if (index + uint(lane) == end) { // The next pair of runs starts within this texel.
            column = column + 2u * run < row_length ? column + 2u * run : 0u;
            left = end;
            right = middle = left + min(run, row_length - column);
            end = left + min(2u * run, row_length - column);
        }
        bool from_right = overtakes(right, left) ? right < end : left == middle;
        source[lane] = from_right ? right++ : left++;
    }
    write0(texel, T4(keys(source.x), keys(source.y), keys(source.z), keys(source.w)));
#ifdef ORIGINS
    write1(texel, ivec4(origins(source.x), origins(source.y), origins(source.z), origins(source.w)));
#endif
}
