// Widens the window around each place: adds to earlier sums the values from `least` to `most` steps away on both sides.
// The rows of x are lines of so many `places`. On a toroid they are rings, and a window meets no place twice.
vec4 value_at(int first, int place, int group) {
    if (toroid) place += place < 0 ? places : place >= places ? -places : 0;
    return uint(place) < uint(places) ? x_vec4(first + place, group) : vec4(0.0);
}

vec4 kernel(int line, int place, int group) {
    int first = line * places;
    precise vec4 sum = earlier_vec4(first + place, group);
    for (int steps = least; steps <= most; ++steps) {
        vec4 pair = value_at(first, place + steps, group);
        if (steps > 0 && !(toroid && 2 * steps == places)) pair += value_at(first, place - steps, group);
        sum += pair * tx_exp(tx_square(float(steps)) * -falloff);
    }
    return sum;
}
