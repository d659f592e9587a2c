// Each elementwise function of doubles against the C library's long double, within the bounds of docs/numerics.md.
#include <support/gpu.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <iomanip>
#include <numbers>
#include <sstream>
#include <utility>

namespace test::float64_math {
namespace {

using Long = long double;
using Doubles = std::vector<double>;
template <class T> using Range = std::numeric_limits<T>;

const bool full = std::getenv("TEXELATE_TEST_FULL") != nullptr;
const int count = full ? 100'000 : 500;

/// Each with both signs: the edges of every function's cases, and arguments that are known to be hard.
Doubles special_values() {
    // clang-format off
    Doubles values{
        0, 1, 2, 3, 4, 10, 0.1, 0.5, 1.5, 2.5, 1e-8, 1e-17, 1e-300, 1e18, 1e300, 40, 708, 709.78, 710.4, 710.5, 746, 1023, 1024,
        1 + 0x1p-52, 1 - 0x1p-53, 0.5 - 0x1p-54, 0x1p20, 0x1p31, 0x1p52 - 0.5, 0x1p52, 0x1p52 + 1, 0x1p53 - 1, 0x1p53,
        std::numbers::pi, std::numbers::pi / 2, std::numbers::sqrt2,
        6381956970095103 * 0x1p797, // The double that is nearest to a multiple of pi / 2.
        Range<double>::min(), Range<double>::max(), inf, nan};
    // clang-format on
    for (const double x : Doubles(values)) values.push_back(-x);
    return values;
}

bool is_subnormal_float(double x) { return std::fpclassify(static_cast<float>(x)) == FP_SUBNORMAL; }

/// Uniform in [-1, 1), with every bit random.
double signed_unit(std::mt19937_64& random) { return std::bit_cast<std::int64_t>(random()) * 0x1p-63; }

/// Doubles of every size, and more of them in the ranges where functions are interesting.
Doubles random_values(unsigned seed) {
    std::mt19937_64 random(seed);
    Doubles values;
    for (int i = 0; i < count; ++i) {
        const auto any = std::bit_cast<double>(random());
        values.push_back(std::isnormal(any) ? any : 1);
        for (const double reach : {1.0, 4.0, 40.0, 750.0}) values.push_back(reach * signed_unit(random));
        values.push_back(std::ldexp(signed_unit(random), i % 130 - 60));
        values.push_back((i % 3 == 0 ? -1 : 1) + std::ldexp(signed_unit(random), -(i % 52)));
        values.push_back(std::round(100 * signed_unit(random)));
    }
    return values;
}

struct Pairs {
    Doubles as, bs = as;

    void add(double a, double b) {
        as.push_back(a);
        bs.push_back(b);
    }
    void add_all_pairs(const Doubles& values) {
        for (const double a : values)
            for (const double b : values) add(a, b);
    }
    void keep_if(bool (*wanted)(double, double)) {
        const Pairs all = std::exchange(*this, {});
        for (std::size_t i = 0; i < all.as.size(); ++i)
            if (wanted(all.as[i], all.bs[i])) add(all.as[i], all.bs[i]);
    }
};

/// Random pairs from one range and from different ones, and all pairs of special values.
Pairs test_pairs() {
    Pairs pairs{random_values(2), random_values(3)};
    const Doubles as = random_values(4);
    Doubles bs = random_values(5);
    std::shuffle(bs.begin(), bs.end(), std::mt19937(6));
    for (std::size_t i = 0; i < as.size(); ++i) pairs.add(as[i], bs[i]);
    pairs.add_all_pairs(special_values());
    return pairs;
}

/// The values as Ts. Short lists are padded to one length, since llvmpipe compiles again for textures of other shapes.
template <class T = double> tx::AnyArray operand(Doubles values) {
    values.resize(std::max<std::size_t>(values.size(), 16381));
    return gpu().upload_as<T>(std::vector<T>(values.begin(), values.end()));
}

/// An operation of the pairs, or of their first halves.
tx::AnyArray apply(const char* name, const tx::AnyArray& as, const tx::AnyArray& bs) {
    return tx::graph::operation(name).arity == 2 ? tx::dynamic::apply(name, {as, bs}) : tx::dynamic::apply(name, {as});
}

template <class T = double> Doubles results_of(const char* name, const Pairs& pairs) {
    const std::vector<T> results = tx::Array<T>(apply(name, operand<T>(pairs.as), operand<T>(pairs.bs))).to_vector();
    return {results.begin(), results.begin() + std::ssize(pairs.as)};
}

/// The error in units in the last place of a T as large as `scale`. A result below the normal range may flush to zero,
/// or be rounded twice.
template <class T> Long ulps(double actual, Long expected, Long scale) {
    const auto rounded = static_cast<T>(expected);
    if (std::isnan(actual) || std::isnan(expected)) return std::isnan(actual) && std::isnan(expected) ? 0 : inf;
    if (std::isinf(rounded) || std::isinf(actual)) return actual == rounded ? 0 : inf;
    const bool near = expected != 0 && std::abs(actual - expected) <= Range<T>::denorm_min();
    if (std::abs(expected) <= Range<T>::min() && (actual == 0 || near))
        return std::signbit(actual) == std::signbit(expected) ? 0 : inf;
    const int exponent = std::ilogb(std::max<Long>(std::abs(scale), Range<T>::min()));
    return std::ldexp(std::abs(actual - expected), Range<T>::digits - 1 - exponent);
}

using Reference = std::function<Long(Long, Long)>;

/// Checks a result for each pair. If given, `scale` replaces the expected value as the error's unit.
template <class T>
void check_results(const char* name, double bound, const Pairs& pairs, const double* results,
                   const Reference& reference, const Reference& scale = {}) {
    const std::vector<T> as(pairs.as.begin(), pairs.as.end()), bs(pairs.bs.begin(), pairs.bs.end());
    Long worst = 0;
    std::size_t where = 0;
    for (std::size_t i = 0; i < as.size(); ++i) {
        const Long expected = reference(as[i], bs[i]);
        const Long error = ulps<T>(results[i], expected, scale ? scale(as[i], bs[i]) : expected);
        if (error > worst) worst = error, where = i;
    }
    if (full) std::printf("%s: %.3Lf ulp\n", name, worst);
    // Where a long double is only a double, the reference is no better than what it judges.
    const Long slack = bound == 0 ? 0 : 2 * Range<Long>::epsilon() / Range<T>::epsilon();
    std::ostringstream message;
    message << std::setprecision(17) << name << '(' << as[where] << ", " << bs[where] << ") is " << results[where]
            << " and should be " << reference(as[where], bs[where]);
    CHECK_MESSAGE(worst <= bound + slack, message.str());
}

template <class T = double>
void check_function(const char* name, double bound, const Pairs& pairs, const Reference& reference,
                    const Reference& scale = {}) {
    check_results<T>(name, bound, pairs, results_of<T>(name, pairs).data(), reference, scale);
}

struct Exact {
    const char* name;
    double (*reference)(double, double);
};

/// Checks operations that must agree with the host's doubles. One program computes them all, each on a copy of the
/// pairs.
void check_together(const Pairs& pairs, const std::vector<Exact>& operations) {
    Pairs copies;
    Doubles choices;
    for (int i = 0; i < std::ssize(operations); ++i) {
        for (std::size_t j = 0; j < pairs.as.size(); ++j) copies.add(pairs.as[j], pairs.bs[j]);
        choices.resize(copies.as.size(), i);
    }
    const tx::AnyArray as = operand(copies.as), bs = operand(copies.bs);
    const tx::Array<int> choice(operand<int>(choices));
    tx::AnyArray chosen = as;
    for (int i = 0; i < std::ssize(operations); ++i)
        chosen = tx::dynamic::where(choice == i, apply(operations[i].name, as, bs), chosen);
    const Doubles results = tx::Array<double>(chosen).to_vector();
    for (int i = 0; i < std::ssize(operations); ++i)
        check_results<double>(operations[i].name, 0, pairs, &results[i * pairs.as.size()], operations[i].reference);
}

double python_remainder(double a, double b) {
    const double rest = std::fmod(a, b);
    return rest == 0 ? std::copysign(0.0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

/// The floor of the exact quotient, wherever that is at most 2^53 in size; beyond, the rounded quotient.
double python_floor_divide(double a, double b) {
    if (b == 0) return a / b;
    if (!std::isfinite(a)) return nan;
    if (std::isinf(b)) return a != 0 && (a < 0) != (b < 0) ? -1 : a / b;
    const double nearest = std::round(a / b);
    if (std::abs(nearest) > 0x1p53) return nearest;
    // Scaled so that the residual cannot underflow.
    const int shift = std::ilogb(b) < 0 ? -std::ilogb(b) : 0;
    const double residual = std::fma(-nearest, std::ldexp(b, shift), std::ldexp(a, shift));
    return std::copysign(nearest - (residual != 0 && (residual < 0) != (b < 0)), a / b);
}

Long log_add_exp(Long a, Long b) {
    if (std::isnan(a) || std::isnan(b)) return nan;
    const Long larger = std::max(a, b);
    return std::isinf(larger) ? larger : larger + std::log1p(std::exp(std::min(a, b) - larger));
}

/// A negative operand can cancel the logarithm that is added to it, and that logarithm can flush to zero.
template <class T> Long log_add_exp_scale(Long a, Long b) {
    return std::abs(log_add_exp(a, b)) + std::max<Long>(-std::max(a, b), 0) + Range<T>::min() / Range<T>::epsilon();
}

/// Checks bit for bit, but for which NaN it is.
template <class T> void check_identical(const std::vector<T>& actual, const std::vector<T>& expected) {
    REQUIRE(actual.size() == expected.size());
    const auto same = [](T a, T b) {
        return (a == b && std::signbit(a) == std::signbit(b)) || (std::isnan(a) && std::isnan(b));
    };
    const auto i = std::ranges::mismatch(actual, expected, same).in1 - actual.begin();
    CHECK_MESSAGE(i == std::ssize(actual), "element ", i, " is ", actual[i], " and should be ", expected[i]);
}

template <class T> void check_nextafter() {
    Pairs pairs = test_pairs();
    const double least = Range<T>::denorm_min(), normal = Range<T>::min(), most = Range<T>::max();
    pairs.add_all_pairs({0.0, -0.0, least, -least, normal - least, normal, -normal, most, -most, 1, 1 + 0x1p-20,
                         1 + 0x1p-20 - 0x1p-52, inf, -inf});
    const std::vector<T> as(pairs.as.begin(), pairs.as.end()), bs(pairs.bs.begin(), pairs.bs.end());
    Doubles expected(as.size());
    std::transform(as.begin(), as.end(), bs.begin(), expected.begin(), [](T a, T b) { return std::nextafter(a, b); });
    check_identical(results_of<T>("nextafter", pairs), expected);
}

void check_exact(const char* name, const Pairs& pairs, const Doubles& expected) {
    INFO(std::string(name));
    check_identical(results_of(name, pairs), expected);
}

} // namespace

// A bound of 0 against the host's double arithmetic says that the result is correctly rounded.
// clang-format off
#define UNARY(name, bound, expression) \
    check_function(#name, bound, pairs, [](Long x, Long) -> Long { return expression; })
#define BINARY(name, bound, expression) \
    check_function(#name, bound, pairs, [](Long a, Long b) -> Long { return expression; })
#define ROUNDED(name, expression) \
    check_function(#name, 0, pairs, EXACT(name, expression).reference)
#define EXACT(name, expression) \
    Exact{#name, [](double a, [[maybe_unused]] double b) -> double { return expression; }}
// clang-format on

TEST_CASE("functions of one double meet their error bounds") {
    Pairs pairs;
    for (const Doubles& values : {random_values(1), special_values()})
        for (const double x : values) pairs.add(x, x);
    // Roots that lie almost halfway between two doubles.
    for (int k = -50; k < 50; ++k) pairs.add(1 + k * 0x1p-53, 0);
    check_together(pairs, {EXACT(negative, -a), EXACT(abs, std::abs(a)),
                           EXACT(sign, std::isnan(a) ? a : (a > 0) - (a < 0)), EXACT(floor, std::floor(a)),
                           EXACT(ceil, std::ceil(a)), EXACT(trunc, std::trunc(a)), EXACT(round, std::nearbyint(a)),
                           EXACT(isnan, std::isnan(a)), EXACT(isinf, std::isinf(a)), EXACT(isfinite, std::isfinite(a)),
                           EXACT(signbit, std::signbit(a)), EXACT(logical_not, a == 0), EXACT(square, a * a)});
    ROUNDED(sqrt, std::sqrt(a));
    UNARY(exp, 1, std::exp(x));
    UNARY(exp2, 1, std::exp2(x));
    UNARY(expm1, 2, std::expm1(x));
    UNARY(log, 1, std::log(x));
    UNARY(log2, 1, std::log2(x));
    UNARY(log10, 1, std::log10(x));
    UNARY(log1p, 1, std::log1p(x));
    UNARY(asin, 3, std::asin(x));
    UNARY(acos, 2, std::acos(x));
    UNARY(atan, 1, std::atan(x));
    UNARY(sinh, 2, std::sinh(x));
    UNARY(cosh, 2, std::cosh(x));
    UNARY(tanh, 2, std::tanh(x));
    UNARY(asinh, 2, std::asinh(x));
    UNARY(acosh, 3, std::acosh(x));
    UNARY(atanh, 2, std::atanh(x));

    // Near multiples of pi / 2 the reduction cancels, and each exponent takes other digits of 2 / pi.
    std::mt19937_64 random(7);
    for (int i = 0; i < count; ++i)
        for (const auto turns : {std::uint64_t(i), random() >> 43, random() >> 20})
            pairs.add(static_cast<double>(turns * std::numbers::pi_v<Long> / 2), 0);
    for (int exponent = 0; exponent < 1024; ++exponent)
        pairs.add(std::ldexp(1.5 + signed_unit(random) / 2, exponent), 0);
    UNARY(sin, 1, std::sin(x));
    UNARY(cos, 1, std::cos(x));
    UNARY(tan, 3, std::tan(x));
}

TEST_CASE("functions of two doubles meet their error bounds") {
    Pairs pairs = test_pairs();
    // Quotients that lie almost halfway between two doubles.
    for (int i = -10; i < 10; ++i)
        for (int j = -10; j < 10; ++j) pairs.add(1 + i * 0x1p-53, 1 + j * 0x1p-53);
    ROUNDED(divide, a / b);
    BINARY(hypot, 2, std::hypot(a, b));
    BINARY(atan2, 2, std::atan2(a, b));
    check_together(pairs, {EXACT(add, a + b), EXACT(subtract, a - b), EXACT(multiply, a * b),
                           EXACT(copysign, std::copysign(a, b)), EXACT(equal_to, a == b), EXACT(not_equal_to, a != b),
                           EXACT(less, a < b), EXACT(less_equal, a <= b), EXACT(greater, a > b),
                           EXACT(greater_equal, a >= b)});
    // Which zero wins a tie is not specified.
    pairs.keep_if([](double a, double b) { return a != 0 || b != 0; });
    check_together(pairs, {EXACT(minimum, std::isunordered(a, b) ? nan : std::min(a, b)),
                           EXACT(maximum, std::isunordered(a, b) ? nan : std::max(a, b))});
}

TEST_CASE("powers of doubles stay accurate up to the ends of the range") {
    Pairs pairs = test_pairs();
    std::mt19937_64 random(8);
    Doubles bases = random_values(9);
    // The logarithm's series converges most slowly here.
    for (int i = 0; i < count; ++i) bases.push_back(std::numbers::sqrt2 / (1 + i % 2) + signed_unit(random) / 50);
    for (const double x : bases) pairs.add(std::abs(x), 708 * signed_unit(random) / std::log(std::abs(x)));
    // glibc's long double pow is wrong for -inf to some huge powers.
    BINARY(pow, 1, std::isinf(a) ? std::pow(static_cast<double>(a), static_cast<double>(b)) : std::pow(a, b));
}

TEST_CASE("remainders and floor divisions of doubles are exact") {
    Pairs pairs = test_pairs();
    std::mt19937_64 random(10);
    for (int i = 0; i < count; ++i) {
        // Quotients that are almost whole, and the largest significands across the largest gaps.
        const double b = signed_unit(random);
        pairs.add(b * std::round(std::ldexp(signed_unit(random), i % 57)), b);
        pairs.add(std::ldexp(signed_unit(random), i % 1024), std::ldexp(2 - (1 + i % 97) * 0x1p-52, -(i % 901)));
    }
    ROUNDED(remainder, python_remainder(a, b));
    check_function("floor_divide", 1, pairs, python_floor_divide);
    pairs.keep_if([](double a, double b) { return !(std::abs(a / b) >= 0x1p53); });
    ROUNDED(floor_divide, python_floor_divide(a, b));
}

TEST_CASE("logaddexp meets its error bound in both precisions") {
    Pairs pairs = test_pairs();
    for (int i = 1; i < 100; ++i) {
        pairs.add(std::log(i / 100.0), std::log1p(-i / 100.0));
        pairs.add(std::exp(-i / 1.3), -i / 1.3); // Here the difference of the operands must not be rounded.
    }
    check_function<double>("logaddexp", 2, pairs, log_add_exp, log_add_exp_scale<double>);
    pairs.keep_if([](double a, double b) { return !is_subnormal_float(a) && !is_subnormal_float(b); });
    check_function<float>("logaddexp", 2, pairs, log_add_exp, log_add_exp_scale<float>);
}

TEST_CASE("nextafter steps by one in both precisions, through the subnormals too") {
    check_nextafter<double>();
    check_nextafter<float>();
}

TEST_CASE("results that are exact in float64 come out exact") {
    check_exact("pow", {{-2, 10, 10, 3, 9, 0.1, 2, 0.25}, {3, 2, 22, 33, 0.5, 1, 1023, -1.5}},
                {-8, 100, 1e22, 5559060566555523, 3, 0.1, 0x1p1023, 8});
    check_exact("hypot", {{3, 5 * 0x1p1000, 8 * 0x1p-1000}, {4, 12 * 0x1p1000, 15 * 0x1p-1000}},
                {5, 13 * 0x1p1000, 17 * 0x1p-1000});
    check_exact("exp2", {{0, 10, -1022, 1023}}, {1, 1024, 0x1p-1022, 0x1p1023});
    check_exact("log2", {{1, 8, 0x1p-1000}}, {0, 3, -1000});
    check_exact("log10", {{10, 1000, 1e15, 1e22}}, {1, 3, 15, 22});
    check_exact("cosh", {{0}}, {1});
    check_exact("tanh", {{-800, 20, 1e-9}}, {-1, 1, 1e-9});
    check_exact("acos", {{1, 0, -1}}, {0, std::numbers::pi / 2, std::numbers::pi});
    check_exact("floor_divide", {{1, -1, 1, 0x1p53 + 2}, {0.1, 0.1, -inf, 3}}, {9, -10, -1, 3002399751580331});
}

TEST_CASE("quotients, roots and logarithms read subnormal doubles on every driver") {
    Pairs pairs;
    pairs.add_all_pairs({0x1p-1074, 0x3p-1074, 1e-310, -2e-308});
    ROUNDED(divide, a / b);
    ROUNDED(sqrt, std::sqrt(a));
    UNARY(log, 1, std::log(x));
    BINARY(atan2, 2, std::atan2(a, b));
}

TEST_CASE("doubles convert to the nearest float, and to integers toward zero") {
    Doubles xs = random_values(11);
    for (const double x : special_values()) xs.push_back(x);
    for (const double x : {1 + 0x1p-24, 1 + 0x3p-24, 1 + 0x1p-24 + 0x1p-52, 0x1.ffffffp127, 0x1.fffffefffffffp127,
                           0x1p31 - 0.5, 0x1p31 + 1, 0x1p32 - 0.5, 0x1p32})
        xs.insert(xs.end(), {x, -x});
    // Subnormal floats may flush.
    std::erase_if(xs, is_subnormal_float);
    const auto x = gpu().upload_as<double>(xs);
    const std::vector<float> floats(xs.begin(), xs.end());
    check_identical(x.astype<float>().to_vector(), floats);
    check_identical(gpu().upload(floats).astype<double>().to_vector(), Doubles(floats.begin(), floats.end()));
    auto saturated = [&](double lowest, double highest) {
        Doubles result = xs;
        for (double& value : result) value = std::isnan(value) ? 0 : std::clamp(std::trunc(value), lowest, highest);
        return result;
    };
    check_close(x.astype<int>().astype<double>(), saturated(INT32_MIN, INT32_MAX));
    check_close(x.astype<unsigned>().astype<double>(), saturated(0, UINT32_MAX));
    check_close(x.astype<bool>().astype<double>(), std::vector<bool>(xs.begin(), xs.end()));
}

#undef UNARY
#undef BINARY
#undef ROUNDED
#undef EXACT

} // namespace test::float64_math
