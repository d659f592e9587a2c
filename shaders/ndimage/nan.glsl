// min() and max() drop NaN. So the filters that use them also add up sizes, which gives NaN only if a value is NaN.
Strip unless_nan(Strip x, Strip sizes) {
    return mix(x, sizes, bvec4(tx_isnan(sizes.x), tx_isnan(sizes.y), tx_isnan(sizes.z), tx_isnan(sizes.w)));
}
