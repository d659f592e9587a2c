// A later pass of the survey, over the runs of the pass before.

mat2x4 item(int row, int column) { return mat2x4(earlier_vec4(row, column), earlier_sums_vec4(row, column)); }

#include "moments.glsl"
