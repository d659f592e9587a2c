// Where a merge of two sorted runs stands after some outputs, found by bisection without making them.

// The kernel says whether the key at `right` must go before the one at `left`.
bool overtakes(uint right, uint left);

// How many of the first `done` outputs come from the left run, [first, middle), and not from [middle, end).
uint merge_path(uint first, uint middle, uint end, uint done) {
    uint low = done - min(done, end - middle), high = min(done, middle - first);
    while (low < high) {
        uint taken = (low + high) >> 1;
        if (overtakes(middle + done - taken - 1u, first + taken)) {
            high = taken;
        } else {
            low = taken + 1u;
        }
    }
    return low;
}
