#include <texelate/linalg/scaling.hpp>

#include <texelate/linalg/kernels.hpp>

#include <cfloat>

namespace tx::linalg::detail {
namespace {

/// The function in shaders/linalg/NAME.glsl, in both precisions.
struct RealFunction {
    explicit RealFunction(std::string_view name)
        : singles(typed_source(DType::float32, "linalg", {name}), concat("linalg/", name)),
          doubles(typed_source(DType::float64, "linalg", {name}), concat("linalg/", name)) {}
    AnyArray operator()(const std::vector<AnyArray>& operands) const {
        return (operands[0].dtype() == DType::float64 ? doubles : singles)(operands);
    }

    dynamic::GlslFunction singles;
    dynamic::GlslFunction doubles;
};

AnyArray within_range(const AnyArray& exponents, const Precision& precision) {
    return where(exponents < precision.least_exponent, 0, minimum(exponents, -precision.least_exponent));
}

} // namespace

Precision::Precision(const AnyArray& x)
    : dtype(part_type(x.dtype())), digits(dtype == DType::float64 ? DBL_MANT_DIG : FLT_MANT_DIG),
      epsilon(std::ldexp(1.0, 1 - digits)), least_exponent((dtype == DType::float64 ? DBL_MIN_EXP : FLT_MIN_EXP) - 1),
      least_normal(std::ldexp(1.0, least_exponent)) {}

AnyArray exponents_of(const AnyArray& x) {
    static const RealFunction function("exponent");
    return is_complex(x.dtype()) ? maximum(function({real(x)}), function({imag(x)})) : function({x});
}

AnyArray own_exponents(const AnyArray& x) { return within_range(exponents_of(x), Precision(x)); }

AnyArray largest_exponent(const AnyArray& x, const Axes& axes) {
    if (x.size() == 0) return sum(exponents_of(x), along(axes));
    return stored(within_range(max(exponents_of(x), along(axes)), Precision(x)));
}

AnyArray scaled(const AnyArray& x, const AnyArray& exponent) {
    static const RealFunction function("scaled");
    if (!is_complex(x.dtype())) return function({x, exponent});
    return dynamic::make_complex(function({real(x), exponent}), function({imag(x), exponent}));
}

AnyArray phase_of(const AnyArray& x) { return where(exponents_of(x) < Precision(x).least_exponent, 1, sign(x)); }

} // namespace tx::linalg::detail
