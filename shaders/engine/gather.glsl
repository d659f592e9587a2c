// One page of a view of an array that spans pages. Each pass is given one source page: elements that lie in it are
// fetched, and the others keep what earlier passes found. Source positions take 64 bits, held as (low, high).

uniform uint start_low, start_high; // Where the view starts, counted from the start of the source page.
uniform uint source_size;
// An axis and its stride for each inner axis, then the strides of the outermost axis and of the picked indices.
uniform uvec4 axes[2 * INNER_AXES + 2];

void advance(inout uvec2 position, uint steps, uvec4 stride) {
    uint high, low, carry;
    umulExtended(steps, stride.x, high, low);
    position.x = uaddCarry(position.x, low, carry);
    position.y += high + steps * stride.y + carry;
}

void kernel(uint texel) {
    T4 result = earlier4(texel);
    for (int lane = 0; lane < 4; ++lane) {
        uint rest = 4u * texel + uint(lane);
        uvec2 position = uvec2(start_low, start_high);
        for (int i = 0; i < INNER_AXES; ++i) advance(position, coordinate(rest, axes[2 * i]), axes[2 * i + 1]);
        advance(position, rest, axes[2 * INNER_AXES]);
#ifdef PICKS
        advance(position, uint(picks4(texel)[lane]), axes[2 * INNER_AXES + 1]);
#endif
        if (position.y == 0u && position.x < source_size) result[lane] = source(position.x);
    }
    write0(texel, result);
}
