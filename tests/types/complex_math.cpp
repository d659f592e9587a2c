// Each elementwise function of complex numbers against std::complex<long double>, within the bounds of
// docs/numerics.md, and the special cases of the array API standard.
#include "one_run.hpp"

#include <support/gpu.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <functional>
#include <iomanip>
#include <numbers>
#include <set>
#include <sstream>

namespace test {
namespace {

using Long = long double;
using Z = std::complex<Long>;
template <class T> using Range = std::numeric_limits<T>;

const bool full = std::getenv("TEXELATE_TEST_FULL") != nullptr;

/// A program takes llvmpipe up to two seconds to compile. So a run that is not full leaves out the functions that
/// others call, and of complex128, whose text is complex64's, takes just enough to reach each file and constant.
template <class T> bool left_to_full_run(const std::string& name) {
    static const std::set<std::string> called{"sin", "cos", "tan", "asin", "atan", "log"};
    static const std::set<std::string> doubles{"multiply", "abs",  "sqrt",  "conj", "round", "less",
                                               "exp2",     "log2", "log10", "pow",  "tanh",  "acosh"};
    return !full && (std::same_as<T, double> ? !doubles.contains(name) : called.contains(name));
}

bool is_nan(Z z) { return std::isnan(z.real()) || std::isnan(z.imag()); }
bool is_inf(Z z) { return std::isinf(z.real()) || std::isinf(z.imag()); }
bool is_finite(Z z) { return !is_nan(z) && !is_inf(z); }
Z swapped(Z z) { return {z.imag(), z.real()}; }
template <class T> Z rounded(Z z) { return {static_cast<T>(z.real()), static_cast<T>(z.imag())}; }

/// All pairs of parts from the edges of the functions' cases.
template <class T> std::vector<Z> edge_numbers() {
    const Long least = Range<T>::min(), most = Range<T>::max(), epsilon = Range<T>::epsilon();
    // clang-format off
    std::vector<Long> parts{
        0, least, std::sqrt(least) / 3, epsilon, 0.5, 1 - epsilon / 2, 1, 1 + epsilon, std::numbers::pi / 2, 2, 3, 40,
        std::log(most) + 0.2, 1.5 * std::log(most), 1e10, 3 * std::sqrt(most), most / 1.7, most, inf, nan};
    // clang-format on
    for (const Long x : std::vector(parts)) parts.push_back(-x);
    std::vector<Z> values;
    for (const Long x : parts)
        for (const Long y : parts) values.push_back(rounded<T>({x, y}));
    return values;
}

/// Those, and numbers of every size, on the unit circle, and beside 0, 1, -1, i and -i.
template <class T> std::vector<Z> test_numbers(unsigned seed) {
    std::mt19937_64 random(seed);
    const auto unit = [&] { return static_cast<Long>(random() >> 11) * 0x1p-53; };
    const auto part = [&](int lowest, int highest) {
        const Long size = std::exp2(lowest + (highest - lowest) * unit());
        return unit() < 0.5 ? size : -size;
    };
    const auto number = [&](int lowest, int highest) { return Z{part(lowest, highest), part(lowest, highest)}; };
    std::vector<Z> values = edge_numbers<T>();
    for (int i = 0; i < (full ? 10'000 : 301); ++i) {
        const Z centre = std::array<Z, 4>{Z{1}, Z{-1}, Z{0, 1}, Z{0, -1}}[i % 4];
        for (const Z z : {number(Range<T>::min_exponent, Range<T>::max_exponent - 1), number(-30, 10), number(-3, 3),
                          std::polar(1.0L, 7 * unit()), centre + number(-Range<T>::digits, 0)})
            values.push_back(rounded<T>(z));
    }
    std::shuffle(values.begin(), values.end(), random);
    return values;
}

/// An operation's results, as complex numbers whatever their type.
template <class T> std::vector<Z> results_of(const char* name, const std::vector<Z>& as, const std::vector<Z>& bs) {
    using C = std::complex<T>;
    const auto upload = [](const auto& zs) { return gpu().upload_as<C>(std::vector<C>(zs.begin(), zs.end())); };
    std::vector<tx::AnyArray> operands{upload(as)};
    if (tx::graph::operation(name).arity == 2) operands.push_back(upload(bs));
    const tx::AnyArray result = tx::dynamic::apply(name, operands);
    REQUIRE(result.size() == std::ssize(as));
    const auto widen = [](const auto& values) { return std::vector<Z>(values.begin(), values.end()); };
    if (result.dtype() == tx::DType::boolean) {
        const auto flags = tx::Array<bool>(result).to_vector();
        return widen(std::vector<Long>(flags.begin(), flags.end()));
    }
    return result.dtype() == tx::dtype_of<T> ? widen(tx::Array<T>(result).to_vector())
                                             : widen(tx::Array<C>(result).to_vector());
}

/// The distance from the expected number, in epsilons of its magnitude. Parts below the normal range may flush to zero.
/// Zeros, infinities and NaN must match, and with `signs` so must their signs.
template <class T> Long error_of(Z actual, Z expected, bool signs) {
    Long distance = 0, size = 0;
    for (const auto& [got, want] : {std::pair{actual.real(), expected.real()}, {actual.imag(), expected.imag()}}) {
        if (std::isnan(got) != std::isnan(want) || std::isinf(got) != std::isinf(static_cast<T>(want))) return inf;
        if (signs && (std::isinf(got) || (got == 0 && want == 0)) && std::signbit(got) != std::signbit(want))
            return inf;
        if (std::isfinite(want)) size = std::hypot(size, want);
        if (std::isfinite(got)) distance = std::hypot(distance, std::abs(got - want));
    }
    if (size * Range<T>::epsilon() < Range<T>::min()) distance -= 3 * Long{Range<T>::min()} * (size != 0);
    return distance <= 0 ? 0 : distance / size / Range<T>::epsilon();
}

using Function = std::function<Z(Z, Z)>;

struct Case {
    const char* name;
    double bound;
    Function reference;
    /// Which operands the bound is for; all, if this is empty.
    std::function<bool(Z, Z)> applies{};
    /// What the bound is multiplied by.
    std::function<Long(Z, Z)> growth{};
};

template <class T>
void check_cases(const std::vector<Z>& as, const std::vector<Z>& bs, const std::vector<Case>& cases) {
    for (const Case& c : cases) {
        if (left_to_full_run<T>(c.name)) continue;
        const std::vector<Z> results = results_of<T>(c.name, as, bs);
        Long worst = 0;
        std::size_t where = 0, checked = 0;
        for (std::size_t i = 0; i < as.size(); ++i) {
            if (c.applies && !c.applies(as[i], bs[i])) continue;
            ++checked;
            // C leaves most signs beside a NaN open, and those of a power's zeros.
            const Z expected = c.reference(as[i], bs[i]);
            const bool signs = !is_nan(expected) && !is_nan(as[i]) && !c.growth;
            const Long error = error_of<T>(results[i], expected, signs) / (c.growth ? c.growth(as[i], bs[i]) : 1);
            if (!(error <= worst)) worst = std::isnan(error) ? inf : error, where = i;
        }
        if (full) std::printf("%s of %s: %.2Lf\n", c.name, tx::to_text(tx::dtype_of<std::complex<T>>).c_str(), worst);
        // Where a long double is only a double, the reference is no better than what it judges.
        const Long slack = c.bound == 0 ? 0 : 4 * Range<Long>::epsilon() / Range<T>::epsilon();
        std::ostringstream message;
        message << std::setprecision(17) << c.name << " of " << as[where] << " and " << bs[where] << " is "
                << results[where] << " and should be " << c.reference(as[where], bs[where]);
        CHECK_MESSAGE(worst <= c.bound + slack, message.str());
        CHECK(checked > as.size() / 4);
    }
}

struct Exact {
    const char* name;
    Z a, b, expected;
};

/// Checks single results, signs included.
template <class T> void check_exact(const std::vector<Exact>& rows, double bound = 0) {
    for (const Exact& row : rows) {
        if (left_to_full_run<T>(row.name)) continue;
        // An array of one element would have a program of its own.
        const Z result = results_of<T>(row.name, std::vector(5, row.a), std::vector(5, row.b)).back();
        std::ostringstream message;
        message << row.name << " of " << row.a << " and " << row.b << " is " << result << ", not " << row.expected;
        CHECK_MESSAGE(error_of<T>(result, rounded<T>(row.expected), true) <= bound, message.str());
    }
}

bool numpy_less(Z a, Z b) {
    return !is_nan(a) && !is_nan(b) && std::pair(a.real(), a.imag()) < std::pair(b.real(), b.imag());
}

Z reference_expm1(Z z) {
    const Long x = z.real(), y = z.imag(), half_sine = std::sin(y / 2);
    const Z power = std::exp(z);
    const Long real = std::abs(x) < 1 ? std::expm1(x) * std::cos(y) - 2 * half_sine * half_sine : power.real() - 1;
    return {real == 0 ? 0 : real, power.imag()};
}

Z reference_log1p(Z z) {
    const Long x = z.real(), y = z.imag();
    const Z logarithm = std::log(Z{1 + x, y});
    return {std::abs(z) < 0.5 ? std::log1p(x * (2 + x) + y * y) / 2 : logarithm.real(), logarithm.imag()};
}

/// At infinity C gives the zero the sign of sin 2y, and the array API standard that of y.
Z reference_tanh(Z z) {
    return std::isinf(z.real()) ? Z{std::copysign(1.0L, z.real()), std::copysign(0.0L, z.imag())} : std::tanh(z);
}

} // namespace

// clang-format off
#define OF(expression) []([[maybe_unused]] Z a, [[maybe_unused]] Z b) { return expression; }
// clang-format on

TEST_CASE_TEMPLATE("complex numbers add, multiply and divide within their bounds" * in_one_run(), T, float, double) {
    const auto product_fits = OF(is_finite(a) && is_finite(b) && std::abs(a) * std::abs(b) < Range<T>::max());
    check_cases<T>(test_numbers<T>(1), test_numbers<T>(2),
                   {{"add", 0.5, OF(a + b)},
                    {"subtract", 0.5, OF(a - b)},
                    {"multiply", 1.5, OF(a * b), product_fits, OF(1)},
                    {"square", 1.5, OF(a * a), [&](Z a, Z) { return product_fits(a, a); }, OF(1)},
                    {"divide", 3, OF(a / b), OF(is_finite(a) && is_finite(b) && b != Z{}), OF(1)},
                    {"abs", 2, OF(std::abs(a))},
                    {"sign", 2, OF(a == Z{} ? Z{} : a / std::abs(a)), OF(is_finite(a))},
                    {"sqrt", 2, OF(std::sqrt(a))}});
    check_exact<T>({{"multiply", {1, 2}, {3, -4}, {11, 2}},
                    {"divide", {Range<T>::max(), Range<T>::max()}, {Range<T>::max(), Range<T>::max()}, {1, 0}},
                    {"divide", {0x1p100, 0x1p-100}, {4, 0}, {0x1p98, 0x1p-102}},
                    {"divide", {49, 21}, {0, 7}, {3, -7}},
                    {"divide", {1, -2}, {-0.0, 0}, {inf, -inf}},
                    {"divide", {0, 0}, {0, 0}, {nan, nan}},
                    {"divide", {1, 2}, {inf, 1}, {0, 0}},
                    {"abs", {-3, 4}, {}, 5},
                    {"sign", {-inf, 2}, {}, -1},
                    {"sign", {inf, nan}, {}, {nan, nan}},
                    {"sqrt", {-4, -0.0}, {}, {0, -2}},
                    {"sqrt", {nan, inf}, {}, {inf, inf}},
                    {"sqrt", {inf, nan}, {}, {inf, nan}}});
}

TEST_CASE_TEMPLATE("complex numbers are taken apart, rounded and ordered as in numpy" * in_one_run(), T, float,
                   double) {
    std::vector<Z> numbers, as, bs;
    const std::vector<Long> parts{0, -0.0, 0.5, -1.5, 2.5, 1e10, inf, -inf, nan};
    for (const Long x : parts)
        for (const Long y : parts) numbers.emplace_back(x, y);
    for (const Z a : numbers) {
        as.insert(as.end(), numbers.size(), a);
        bs.insert(bs.end(), numbers.begin(), numbers.end());
    }
    check_cases<T>(as, bs,
                   {{"real", 0, OF(a.real())},
                    {"imag", 0, OF(a.imag())},
                    {"conj", 0, OF(std::conj(a))},
                    {"negative", 0, OF(-a)},
                    {"round", 0, OF(Z(std::nearbyint(a.real()), std::nearbyint(a.imag())))},
                    {"isnan", 0, OF(is_nan(a))},
                    {"isinf", 0, OF(is_inf(a))},
                    {"isfinite", 0, OF(is_finite(a))},
                    {"equal_to", 0, OF(a == b)},
                    {"not_equal_to", 0, OF(a != b)},
                    {"less", 0, numpy_less},
                    {"less_equal", 0, OF(numpy_less(a, b) || a == b)},
                    {"greater", 0, OF(numpy_less(b, a))},
                    {"greater_equal", 0, OF(numpy_less(b, a) || a == b)},
                    {"minimum", 0, OF(is_nan(a) || numpy_less(a, b) || a == b ? a : b)},
                    {"maximum", 0, OF(is_nan(a) || numpy_less(b, a) || a == b ? a : b)}});
}

TEST_CASE_TEMPLATE("complex exponentials and logarithms meet their bounds" * in_one_run(), T, float, double) {
    static constexpr Long ln2 = std::numbers::ln2_v<Long>;
    // Further out, the angle y ln 2 is too rough in two floats, and in the long double of the reference.
    const auto angle_known = OF(std::abs(a.real()) < 1e3 && std::abs(a.imag()) < (sizeof(T) == 4 ? 1e7 : 256) &&
                                (a.imag() == 0 || std::abs(a.imag()) > 2 * Range<T>::min()));
    const std::vector<Z> zs = test_numbers<T>(3);
    check_cases<T>(zs, zs,
                   {{"exp", 3, OF(std::exp(a))},
                    {"exp2", 3, OF(std::exp2(a.real()) * std::polar(1.0L, a.imag() * ln2)), angle_known},
                    {"expm1", 3, OF(reference_expm1(a))},
                    {"log", 3, OF(std::log(a))},
                    {"log2", 3, OF(std::log(a) / ln2)},
                    {"log10", 3, OF(std::log(a) / std::numbers::ln10_v<Long>)},
                    {"log1p", 3, OF(reference_log1p(a))}});
    check_exact<T>({{"exp", {nan, 0}, {}, {nan, 0}},
                    {"exp", {-inf, -nan}, {}, {0, 0}},
                    {"exp2", {10, 0}, {}, 1024},
                    {"exp2", {-inf, inf}, {}, 0},
                    {"exp2", {inf, 3}, {}, {-inf, inf}},
                    {"expm1", {nan, 0}, {}, {nan, 0}},
                    {"log10", {-inf, nan}, {}, {inf, nan}},
                    {"log2", {1024, 0}, {}, 10},
                    {"log1p", {nan, inf}, {}, {inf, nan}}});
}

TEST_CASE_TEMPLATE("complex powers meet their bound, and small whole ones are exact" * in_one_run(), T, float, double) {
    const std::vector<Z> zs = test_numbers<T>(4);
    const std::vector<float> parts = uniform(2 * std::ssize(zs), 5, -5, 5);
    std::vector<Z> ws;
    for (std::size_t i = 0; i < zs.size(); ++i) {
        const Long x = parts[2 * i], y = parts[2 * i + 1];
        ws.push_back(std::array{Z{x, y}, Z{x}, Z{std::round(x)}, Z{std::round(22 * x)}}[i % 4]);
    }
    const auto fits = OF(is_finite(a) && a != Z{} && std::abs(std::pow(a, b)) < Range<T>::max() / 2);
    check_cases<T>(zs, ws, {{"pow", 3, OF(std::pow(a, b)), fits, OF(1 + std::abs(b) * (1 + std::abs(std::log(a))))}});
    check_exact<T>({{"pow", {0, 1}, 2, -1},
                    {"pow", {2, 3}, 5, {122, -597}},
                    {"pow", {1, 1}, 99, {-0x1p49, 0x1p49}},
                    {"pow", {1, 1}, -3, {-0.25, -0.25}},
                    {"pow", {nan, nan}, 0, 1},
                    {"pow", 0, 0, 1},
                    {"pow", 0, {2, 1}, 0},
                    {"pow", 0, -1, {nan, nan}},
                    {"pow", inf, 2.5, inf},
                    {"pow", 2, nan, {nan, nan}}});
}

TEST_CASE_TEMPLATE("complex circular and hyperbolic functions meet their bounds" * in_one_run(), T, float, double) {
    const std::vector<Z> zs = test_numbers<T>(6);
    check_cases<T>(zs, zs,
                   {{"sin", 4, OF(std::sin(a))},
                    {"cos", 4, OF(std::cos(a))},
                    {"tan", 5, OF(swapped(reference_tanh(swapped(a))))},
                    {"sinh", 4, OF(std::sinh(a))},
                    {"cosh", 4, OF(std::cosh(a))},
                    {"tanh", 5, OF(reference_tanh(a))},
                    {"asin", 4, OF(std::asin(a))},
                    {"acos", 4, OF(std::acos(a))},
                    {"atan", 4, OF(std::atan(a))},
                    {"asinh", 4, OF(std::asinh(a))},
                    {"acosh", 4, OF(Z(std::acosh(a).real(), std::copysign(std::acosh(a).imag(), a.imag())))},
                    {"atanh", 4, OF(std::atanh(a))}});
    // The signs that the standard fixes beside a NaN.
    check_exact<T>({{"sinh", {-nan, 0}, {}, {nan, 0}},
                    {"cosh", {inf, nan}, {}, {inf, nan}},
                    {"tanh", {0, inf}, {}, {0, nan}},
                    {"tanh", {nan, 0}, {}, {nan, 0}},
                    {"tanh", {inf, nan}, {}, 1},
                    {"acos", {nan, inf}, {}, {nan, -inf}},
                    {"asinh", {nan, 0}, {}, {nan, 0}},
                    {"asinh", {inf, nan}, {}, {inf, nan}},
                    {"acosh", {-inf, nan}, {}, {inf, nan}},
                    {"atanh", {0, nan}, {}, {0, nan}},
                    {"atanh", {inf, nan}, {}, {0, nan}},
                    {"atanh", {nan, inf}, {}, {0, std::numbers::pi / 2}}},
                   1);
}

} // namespace test
