// Each elementwise function against the C library in float64, within the bounds that docs/numerics.md states.
#include "reference.hpp"

#include <bit>

namespace test {
namespace {

const std::vector<float> special_values{
    0.0f,    -0.0f,  1,       -1,       2,         -2,         3,         -3,        0.5,  -0.5,  1.5,
    2.5,     -4,     10,      100,      1e8,       1e9,        -93.4,     88.7,      89.4, -87.3, 1e-8,
    1.2e-38, 3.4e38, -3.4e38, 16777216, 1.0000001, 0.99999994, 1.5707964, 3.1415927, inf,  -inf,  nan};

/// Floats of every size, and more of them in the ranges where functions are interesting.
std::vector<float> test_arguments(unsigned seed) {
    const int count = std::getenv("TEXELATE_TEST_FULL") ? 1'000'000 : 3000;
    std::mt19937 random(seed);
    std::vector<float> values;
    while (std::ssize(values) < count)
        if (const auto x = std::bit_cast<float>(static_cast<std::uint32_t>(random())); std::isnormal(x))
            values.push_back(x);
    for (float reach : {1.0f, 4.0f, 90.0f})
        for (float x : uniform(count, seed + 1, -reach, reach)) values.push_back(x);
    for (float x : uniform(count, seed + 2, -0.01f, 0.01f)) values.push_back(1 + x);
    std::shuffle(values.begin(), values.end(), random);
    return values;
}

/// The error in units in the last place. A result below the normal range may flush to zero.
double ulps(float actual, double expected) {
    const auto rounded = static_cast<float>(expected);
    if (std::isnan(actual) || std::isnan(expected)) return std::isnan(actual) && std::isnan(expected) ? 0 : inf;
    if (expected == 0 && actual == 0) return std::signbit(actual) == std::signbit(expected) ? 0 : inf;
    if (std::abs(expected) < 0x1.0001p-126 && std::abs(actual) < 0x1.0001p-126) return 0;
    if (std::isinf(rounded) || std::isinf(actual)) return actual == rounded ? 0 : inf;
    return std::abs(actual - expected) / std::ldexp(1.0, std::ilogb(expected) - 23);
}

void check_function(const char* name, double bound, const std::vector<std::vector<float>>& arguments,
                    const std::function<double(std::size_t)>& reference) {
    std::vector<tx::AnyArray> operands;
    operands.reserve(arguments.size());
    for (const auto& values : arguments) operands.push_back(gpu().upload(values));
    const std::vector<double> results = read(tx::dynamic::apply(name, operands));
    double worst = 0;
    std::size_t where = 0;
    for (std::size_t i = 0; i < results.size(); ++i)
        if (const double error = ulps(static_cast<float>(results[i]), reference(i)); error > worst)
            worst = error, where = i;
    if (std::getenv("TEXELATE_TEST_FULL")) std::printf("%s: %.3f ulp\n", name, worst);
    CHECK_MESSAGE(worst <= bound, std::string(name), "(", arguments.front()[where], ", ", arguments.back()[where],
                  ") is ", results[where], " and should be ", reference(where));
}

double python_remainder(double a, double b) {
    const double rest = std::fmod(a, b);
    return rest == 0 ? std::copysign(0.0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

double python_floor_divide(double a, double b) {
    if (b == 0) return a / b;
    const double quotient = std::round((a - std::fmod(a, b)) / b) - (std::fmod(a, b) != 0 && (a < 0) != (b < 0));
    return std::copysign(quotient, a / b);
}

} // namespace

// clang-format off
#define UNARY(name, bound, expression) \
    check_function(#name, bound, {xs}, [&](std::size_t i) -> double { const double x = xs[i]; return expression; })
#define BINARY(name, bound, expression) \
    check_function(#name, bound, {as, bs}, [&](std::size_t i) -> double { const double a = as[i], b = bs[i]; return expression; })
// clang-format on

TEST_CASE("functions of one float meet their error bounds") {
    std::vector<float> xs = test_arguments(1);
    xs.insert(xs.end(), special_values.begin(), special_values.end());
    UNARY(negative, 0, -x);
    UNARY(abs, 0, std::abs(x));
    UNARY(sign, 0, std::isnan(x) ? x : (x > 0) - (x < 0));
    UNARY(square, 0.5, x * x);
    UNARY(floor, 0, std::floor(x));
    UNARY(ceil, 0, std::ceil(x));
    UNARY(trunc, 0, std::trunc(x));
    UNARY(round, 0, std::nearbyint(x));
    UNARY(isnan, 0, std::isnan(x));
    UNARY(isinf, 0, std::isinf(x));
    UNARY(isfinite, 0, std::isfinite(x));
    UNARY(signbit, 0, std::signbit(x));
    UNARY(logical_not, 0, x == 0);
    UNARY(sqrt, 0.51, std::sqrt(x));
    UNARY(exp, 1, std::exp(x));
    UNARY(exp2, 1, std::exp2(x));
    UNARY(expm1, 2, std::expm1(x));
    UNARY(log, 1, std::log(x));
    UNARY(log2, 1, std::log2(x));
    UNARY(log10, 1, std::log10(x));
    UNARY(log1p, 2, std::log1p(x));
    UNARY(sin, 3, std::sin(x));
    UNARY(cos, 3, std::cos(x));
    UNARY(tan, 5, std::tan(x));
    UNARY(asin, 5, std::asin(x));
    UNARY(acos, 5, std::acos(x));
    UNARY(atan, 4, std::atan(x));
    UNARY(sinh, 4, std::sinh(x));
    UNARY(cosh, 2, std::cosh(x));
    UNARY(tanh, 4, std::tanh(x));
    UNARY(asinh, 4, std::asinh(x));
    UNARY(acosh, 4, std::acosh(x));
    UNARY(atanh, 4, std::atanh(x));
}

TEST_CASE("functions of two floats meet their error bounds") {
    std::vector<float> as = test_arguments(2);
    std::vector<float> bs = test_arguments(7);
    for (float a : special_values) {
        as.insert(as.end(), special_values.size(), a);
        bs.insert(bs.end(), special_values.begin(), special_values.end());
    }
    BINARY(add, 0.5, a + b);
    BINARY(subtract, 0.5, a - b);
    BINARY(multiply, 0.5, a * b);
    BINARY(divide, 0.51, a / b);
    BINARY(remainder, 0.5, python_remainder(a, b));
    BINARY(floor_divide, 2, python_floor_divide(a, b));
    BINARY(pow, 4, std::pow(a, b));
    BINARY(hypot, 2, std::hypot(a, b));
    BINARY(atan2, 4, std::atan2(a, b));
    BINARY(copysign, 0, std::copysign(a, b));
    BINARY(equal_to, 0, a == b);
    BINARY(not_equal_to, 0, a != b);
    BINARY(less, 0, a < b);
    BINARY(less_equal, 0, a <= b);
    BINARY(greater, 0, a > b);
    BINARY(greater_equal, 0, a >= b);
    BINARY(logical_xor, 0, (a != 0) != (b != 0));
    // Which zero wins a tie is not specified.
    std::replace(as.begin(), as.end(), 0.0f, 0.0f);
    std::replace(bs.begin(), bs.end(), 0.0f, 0.0f);
    BINARY(minimum, 0, std::isnan(a) || std::isnan(b) ? nan : std::min(a, b));
    BINARY(maximum, 0, std::isnan(a) || std::isnan(b) ? nan : std::max(a, b));
}

TEST_CASE("results that are exact in float32 come out exact") {
    check_equal(tx::pow(gpu().upload({-2.f, 0.f, -4.f, 10.f, 3.f, 9.f}), gpu().upload({3.f, 0.f, 1.5f, 2.f, 5.f, .5f})),
                {-8, 1, nan, 100, 243, 3});
    check_equal(gpu().upload({6.f, 49.f, 3e38f}) / gpu().upload({3.f, 49.f, 3e38f}), {2, 1, 1});
    check_equal(tx::log2(gpu().upload({1.f, 8.f, 0x1p-100f})), {0, 3, -100});
    check_equal(tx::log10(gpu().upload({10.f, 1000.f, 1e10f})), {1, 3, 10});
    check_equal(tx::tanh(gpu().upload({-93.4f, 1e-8f})), {-1, 1e-8f});
    check_equal(gpu().upload({nan, inf}) * 0, {nan, nan});
    check_equal(tx::clip(gpu().upload({nan, -5.f, 0.5f, 5.f}), -1, 1), {nan, -1, 0.5, 1});
}

TEST_CASE("integer operations wrap and round as numpy's do") {
    std::vector<int> as = random_integers(500, 1, INT32_MIN, INT32_MAX);
    std::vector<int> bs = random_integers(500, 2, -40, 40);
    for (int a : {0, 1, -1, -7, 821892087, INT32_MIN, INT32_MAX})
        for (int b : {0, 1, -1, 2, 3, 31, 32, INT32_MIN, INT32_MAX}) as.push_back(a), bs.push_back(b);
    for (bool is_signed : {true, false}) {
        const tx::DType dtype = is_signed ? tx::DType::int32 : tx::DType::uint32;
        const std::vector operands{tx::dynamic::astype(gpu().upload(as), dtype).node(),
                                   tx::dynamic::astype(gpu().upload(bs), dtype).node()};
        auto wrap = [&](std::int64_t x) {
            return is_signed ? std::int64_t{static_cast<std::int32_t>(x)} : x & UINT32_MAX;
        };
        std::vector<tx::AnyArray> results;
        std::vector<double> expected;
        auto add = [&](const char* name, const std::function<std::int64_t(std::int64_t, std::int64_t)>& f) {
            std::vector<tx::AnyArray> given{{gpu().engine(), operands[0]}, {gpu().engine(), operands[1]}};
            given.resize(tx::graph::operation(name).arity);
            results.push_back(tx::dynamic::astype(tx::dynamic::apply(name, given), dtype));
            for (std::size_t i = 0; i < as.size(); ++i)
                expected.push_back(static_cast<double>(wrap(f(wrap(as[i]), wrap(bs[i])))));
        };
        auto floor_divide = [](std::int64_t a, std::int64_t b) {
            return b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0));
        };
        add("add", std::plus{});
        add("subtract", std::minus{});
        add("multiply", [](std::uint64_t a, std::uint64_t b) { return a * b; });
        add("floor_divide", floor_divide);
        add("remainder", [&](auto a, auto b) { return b == 0 ? 0 : a - b * floor_divide(a, b); });
        add("negative", [](auto a, auto) { return -a; });
        add("abs", [](auto a, auto) { return std::abs(a); });
        add("sign", [](auto a, auto) { return (a > 0) - (a < 0); });
        add("minimum", [](auto a, auto b) { return std::min(a, b); });
        add("less", std::less{});
        add("bitwise_and", std::bit_and{});
        add("bitwise_or", std::bit_or{});
        add("bitwise_xor", std::bit_xor{});
        add("bitwise_invert", [](auto a, auto) { return ~a; });
        add("bitwise_left_shift", [](auto a, auto b) { return b < 0 || b > 31 ? 0 : a << b; });
        add("bitwise_right_shift", [](auto a, auto b) { return a >> (b < 0 || b > 32 ? 32 : b); });
        add("pow", [](std::int64_t a, std::int64_t b) -> std::int64_t {
            if (b < 0 && std::abs(a) != 1) return 0;
            std::uint32_t result = 1;
            auto base = static_cast<std::uint32_t>(a);
            for (std::int64_t left = std::abs(b); left > 0; left /= 2, base *= base) result *= left % 2 ? base : 1;
            return result;
        });
        check_equal(tx::dynamic::concatenate(results), expected);
    }
    check_equal(gpu().upload({821892087}) * 2, {1643784174});
    check_equal(gpu().upload({-7}) % 3, {2});
    // One driver gets nested minima and maxima wrong, depending on where their operands come from.
    const auto x = gpu().upload({9, 1, 1}), y = gpu().upload({2, 8, 2}), z = gpu().upload({3, 3, 7});
    check_equal(tx::minimum(tx::minimum(-x, -y), -z), {-9, -8, -7});
    auto flag = [](const auto& v) { return (v > 5).template astype<int>(); };
    check_equal(tx::maximum(tx::maximum(flag(x), flag(y)), flag(z)), {1, 1, 1});
    check_equal(tx::minimum(tx::minimum(flag(x + 9), flag(y + 9)), flag(z)), {0, 0, 1});
    for (int place = 0; place < 16; ++place) {
        const auto set = tx::arange(gpu(), 16).evaluate() == place;
        CHECK(tx::max(set.astype<int>()).item() == 1);
        CHECK(tx::argmin((!set).astype<int>()).item() == place);
    }
}

TEST_CASE("types promote and convert") {
    const auto floats = gpu().upload({-1.9f, 2.9f, nan, 3e9f, -3e9f, 5e9f, 0.f});
    check_equal(floats.astype<int>(), {-1, 2, 0, INT32_MAX, INT32_MIN, INT32_MAX, 0});
    check_equal(floats.astype<unsigned>(), {0, 2, 0, 3e9, 0, UINT32_MAX, 0});
    check_equal(floats.astype<bool>(), {1, 1, 1, 1, 1, 1, 0});
    const auto flags = gpu().upload({true, false, true, false});
    const auto others = gpu().upload({true, true, false, false});
    check_equal(tx::concatenate({flags + others, flags * others, flags ^ others, ~flags}),
                {1, 1, 1, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1});
    const auto integers = gpu().upload({1, 2, 3, 4});
    const tx::Array<float> halves = integers / 2 + flags * 0.5;
    check_equal(halves, {1, 1, 2, 2});
    const tx::Array<unsigned> large = gpu().upload({4'000'000'000u}) + 1;
    check_equal(large, {4'000'000'001});
    CHECK((integers + large).dtype() == tx::DType::int64);
    check_throws<tx::ArgumentError>([&] { large + -1; }, "-1 does not fit in uint32");
    check_throws<tx::ArgumentError>([] { gpu().upload(std::vector<std::int64_t>{1LL << 40}); },
                                    "does not fit in int32");
    check_throws<tx::TypeError>([&] { tx::dynamic::apply("bitwise_and", {floats, floats}); }, "float32");
    check_throws<tx::TypeError>([&] { tx::Array<int>{tx::AnyArray(floats)}; }, "int32");
}

} // namespace test
