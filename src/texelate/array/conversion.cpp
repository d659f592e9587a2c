// Numbers as arrays, and arrays in other types.
#include <texelate/array/internal.hpp>

#include <bit>
#include <cmath>

namespace tx {
namespace {

/// A conversion that one GLSL function does.
AnyArray converted(const AnyArray& x, DType dtype) {
    constexpr std::pair<DType, std::string_view> functions[] = {
        {DType::boolean, "to_bool"},  {DType::int32, "to_int"},      {DType::uint32, "to_uint"},
        {DType::float32, "to_float"}, {DType::float64, "to_double"}, {DType::int64, "to_int64"},
        {DType::uint64, "to_uint64"}};
    const auto* found = std::ranges::find(functions, dtype, [](const auto& row) { return row.first; });
    const bool both_wide = detail::is_wide(x.dtype()) && detail::is_wide(dtype);
    const char* file = both_wide && detail::is_integer(x.dtype()) != detail::is_integer(dtype) ? "int64" : "select";
    return detail::beside(x, graph::call(found->second, file, dtype, {x.node()}));
}

/// An integer in another type that has the same name in GLSL.
AnyArray wrapped(const AnyArray& x, DType dtype) { return detail::beside(x, graph::call({}, {}, dtype, {x.node()})); }

AnyArray from_complex(const AnyArray& z, DType dtype) {
    const AnyArray x = dynamic::apply("real", {z}), y = dynamic::apply("imag", {z});
    if (dtype == DType::boolean) return dynamic::apply("logical_or", {x, y});
    if (!detail::is_complex(dtype))
        throw TypeError(
            concat("astype: ", z.dtype(), " does not convert to ", dtype, "; take its real part or its abs"));
    const DType part = detail::part_type(dtype);
    return dynamic::make_complex(dynamic::astype(x, part), dynamic::astype(y, part));
}

} // namespace

AnyArray dynamic::scalar(Number value, DType dtype) {
    if (!value.fits(dtype)) throw ArgumentError(concat("the value ", value, " does not fit in ", dtype));
    return {nullptr, graph::constant(value, dtype)};
}

AnyArray dynamic::astype(const AnyArray& x, DType dtype) {
    const DType from = x.dtype();
    if (from == dtype) return x;
    if (detail::is_complex(from)) return from_complex(x, dtype);
    if (detail::is_complex(dtype))
        return make_complex(astype(x, detail::part_type(dtype)), scalar(0, detail::part_type(dtype)));
    if (traits(from).glsl == traits(dtype).glsl) return wrapped(x, dtype);
    if (!detail::is_narrow(dtype)) return converted(x, dtype);
    AnyArray whole = converted(x, traits(dtype).plane);
    if (detail::is_floating(from)) {
        const int end = 1 << (8 * traits(dtype).bytes - detail::is_signed(dtype));
        whole = apply_with_number("minimum", whole, end - 1, false);
        if (detail::is_signed(dtype)) whole = apply_with_number("maximum", whole, -end, false);
    }
    return wrapped(whole, dtype);
}

AnyArray dynamic::make_complex(const AnyArray& real_part, const AnyArray& imaginary_part) {
    const DType common = graph::common_type(graph::Rule::real, real_part.dtype(), imaginary_part.dtype());
    if (detail::is_complex(common)) throw TypeError("make_complex: the parts must be real");
    return detail::broadcast_call("make_complex", {"make_complex", "parts"}, detail::complex_type(common),
                                  {real_part, imaginary_part}, {common, common});
}

bool detail::is_number(const AnyArray& x) { return !x.engine() && x.node()->as<graph::Constant>() != nullptr; }

AnyArray detail::in_single_precision(const AnyArray& x) {
    if (!is_number(x) || !has_doubles(x.dtype())) return x;
    const auto [real_part, imaginary_part] =
        std::bit_cast<std::array<double, 2>>(x.node()->as<graph::Constant>()->words);
    if (x.dtype() == DType::float64) return dynamic::scalar(real_part, DType::float32);
    return dynamic::scalar(Number(real_part, imaginary_part), DType::complex64);
}

std::vector<AnyArray> detail::in_arrays_precision(std::vector<AnyArray> arguments) {
    const auto doubles = [](const AnyArray& x) { return !is_number(x) && has_doubles(x.dtype()); };
    if (std::ranges::none_of(arguments, doubles))
        for (AnyArray& x : arguments) x = in_single_precision(x);
    return arguments;
}

} // namespace tx
