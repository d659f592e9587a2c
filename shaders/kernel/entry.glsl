// Runs a kernel that is a function of its indices. A result is WIDTH elements, and a texel holds four, so it takes four
// calls, two or one. make(item, lane) calls the kernel, and puts its result in the texel from that lane on.
uniform uint first_component; // A page of results of width 3 can start within one.
uniform uint last_item;

void kernel(uint texel) {
    uint element = 4u * texel + (WIDTH == 3 ? first_component : 0u);
    uint item = element / uint(WIDTH);
    int lane = -int(element % uint(WIDTH));
    // Lanes past the end repeat the last item, so that the kernel sees no index outside its shape.
    for (int call = 0; call < (WIDTH + 3) / WIDTH; ++call) make(min(item + uint(call), last_item), lane + call * WIDTH);
    flush(texel);
}
