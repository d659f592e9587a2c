// The first pass of the survey, over the rows of x.

mat2x4 item(int row, int column) {
    float value = x(row, column), share = weights(row, 0);
    bool missing = tx_isnan(value);
    return mat2x4(value, value, tx_isinf(value) ? 2.0 : float(missing), 0.0, missing ? 0.0 : share, value, 0.0, 0.0);
}

#include "moments.glsl"
