// floor(start + position * step) for a linspace of integers. Whether a value lands on an integer or just below it
// depends on the last bit, so this takes the very steps that numpy does, in double precision.

uint tx_whole_ramp(uint low, uint high, uint start_low, uint start_high, uint step_low, uint step_high) {
    double start = packDouble2x32(uvec2(start_low, start_high));
    double step = packDouble2x32(uvec2(step_low, step_high));
    precise double position = double(high) * 4294967296.0lf + double(low);
    precise double whole = floor(position * step + start);
    return whole < 0.0lf ? 0u - uint(-whole) : uint(whole);
}
