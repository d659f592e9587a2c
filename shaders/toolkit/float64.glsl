// What the libraries' kernels need to know of double precision; float32.glsl explains the names.

#define EPSILON 2.220446049250313e-16lf
#define LEAST_NORMAL 2.2250738585072014e-308lf
#define NEGLIGIBLE 1e-120lf
#define BIAS 1023
#define FOUR_STRIPS dmat4

int biased_exponent(double x) { return int(unpackDouble2x32(x).y >> 20) & 0x7ff; }
double power_of_two(int n) { return packDouble2x32(uvec2(0, (n + BIAS) << 20)); }

#define Kept uvec2
uvec2 kept(double x) { return unpackDouble2x32(x); }
double reopened(uvec2 x) { return packDouble2x32(x); }

double upper_half(double x) { return packDouble2x32(unpackDouble2x32(x) & uvec2(0xf8000000u, 0xffffffffu)); }
