// The inverse circular functions of doubles, all through atan2.
#include "math/float64/divide.glsl"

// atan(r.x + r.y) - r.x, up to tan(pi / 8). The polynomial is fitted at Chebyshev's points.
double atan_tail(dvec2 r) {
    double z = times(r.x, r.x);
    precise double series = fma(z, -0.019162068915902577lf, 0.03921955253255129lf);
    series = fma(z, fma(z, series, -0.05085030492810941lf), 0.058580687568615106lf);
    series = fma(z, fma(z, series, -0.06664502215671447lf), 0.07692182535116648lf);
    series = fma(z, fma(z, series, -0.09090904549884611lf), 0.11111111014561013lf);
    series = fma(z, fma(z, series, -0.14285714284657894lf), 0.1999999999999548lf);
    series = fma(z, series, -0.3333333333333333lf);
    precise double tail = fma(z, fma(r.x, series, -r.y), r.y);
    return tail;
}

double tx_atan2(double y, double x) {
    // Fold the point into the first eighth of the circle, and then to within tan(pi / 8) of an axis or the diagonal.
    bool steep = is_smaller(x, y);
    double t = without_sign(tx_divide(steep ? x : y, steep ? y : x));
    t = is_exactly_zero(x) && is_exactly_zero(y) ? 0.0lf : is_infinite(x) && is_infinite(y) ? 1.0lf : t;
    bool diagonal = t > 0.41421356lf;
    dvec2 r = diagonal ? long_quotient(ordered_sum(-1.0lf, t), ordered_sum(1.0lf, t)) : dvec2(t, 0.0lf);
    // Unfold, counting eighths of a turn. pi / 4 is in two parts, of which the first has 50 bits.
    int eighths = steep ? 2 - int(diagonal) : int(diagonal);
    if (is_negative(x)) eighths = 4 - eighths;
    bool backward = steep != is_negative(x);
    dvec2 start = times(dvec2(0.7853981633974483lf, 3.061616997868383e-17lf), double(eighths));
    dvec2 head = ordered_sum(start.x, flip_if(backward, r.x));
    precise double angle = head.x + (head.y + (start.y + flip_if(backward, atan_tail(r))));
    return is_nan(x) || is_nan(y) ? double_nan() : with_sign(angle, is_negative(y));
}

// sqrt(1 - x^2), without cancellation near 1.
double other_leg(double x) {
    dvec2 square = exact_product(x, x), head = ordered_sum(1.0lf, -square.x);
    precise double rest = head.x + (head.y - square.y);
    return tx_sqrt(rest);
}

double tx_atan(double x) { return tx_atan2(x, 1.0lf); }
double tx_asin(double x) { return tx_atan2(x, other_leg(x)); }
double tx_acos(double x) { return tx_atan2(other_leg(x), x); }
