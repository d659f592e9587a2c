// Storage, promotion, conversion, views, kernels and compiled functions, for the types beyond the four of 32 bits.
#include "values.hpp"

#include <sstream>

namespace {

using test::check_same;
using test::Complex128;
using test::Complex64;
using test::gpu;
using tx::Array;
using tx::DType;

template <class A, class B> using SumType = typename decltype(std::declval<A>() + std::declval<B>())::value_type;

static_assert(std::same_as<SumType<Array<std::int32_t>, Array<std::uint32_t>>, std::int64_t>);
static_assert(std::same_as<SumType<Array<std::int8_t>, Array<std::uint8_t>>, std::int16_t>);
static_assert(std::same_as<SumType<Array<std::int64_t>, Array<std::uint64_t>>, double>);
static_assert(std::same_as<SumType<Array<std::int64_t>, Array<float>>, float>);
static_assert(std::same_as<SumType<Array<std::int64_t>, float>, double>);
static_assert(std::same_as<SumType<Array<std::uint8_t>, int>, std::uint8_t>);
static_assert(std::same_as<SumType<Array<float>, double>, float>);
static_assert(std::same_as<SumType<Array<float>, Complex128>, Complex64>);
static_assert(std::same_as<SumType<Array<double>, Array<Complex64>>, Complex128>);
static_assert(std::same_as<decltype(abs(Array<Complex128>())), Array<double>>);
static_assert(std::same_as<decltype(Array<std::int32_t>() / Array<std::uint32_t>()), Array<float>>);
static_assert(std::same_as<decltype(gpu().upload({1.0, 2.0})), Array<float>>);
static_assert(std::same_as<decltype(tx::full(gpu(), {1}, 1.0)), Array<float>>);

} // namespace

TEST_CASE("promotion is symmetric, and an integer result holds both ranges") {
    for (const tx::TypeTraits& a : tx::type_table) {
        CHECK(&tx::traits(a.dtype) == &a);
        for (const tx::TypeTraits& b : tx::type_table) {
            const DType common = tx::promote(a.dtype, b.dtype);
            CHECK(common == tx::promote(b.dtype, a.dtype));
            if (!tx::detail::is_integer(a.dtype) || !tx::detail::is_integer(common)) continue;
            const bool is_signed = tx::detail::is_signed(a.dtype);
            CHECK(tx::Number(UINT64_MAX >> (64 - 8 * a.bytes + is_signed)).fits(common));
            CHECK(tx::Number(is_signed ? INT64_MIN >> (64 - 8 * a.bytes) : 0).fits(common));
        }
    }
}

TEST_CASE_TEMPLATE("every bit survives uploads, views and assignments", T, std::int8_t, std::uint16_t, std::int64_t,
                   double, Complex64, Complex128) {
    constexpr std::int64_t size = test::awkward_size;
    std::vector<T> values = test::values_of<T>(size, 1);
    const Array<T> x = gpu().upload_as<T>(values);
    check_same(x, values);
    check_same(gpu().upload_as<T>(std::vector<T>{}), {});
    check_same(tx::full_as<T>(gpu(), {5}, values[0]), std::vector(5, values[0]));
    check_same(slice(x, {{.step = -1}}), {values.rbegin(), values.rend()});

    std::vector<T> expected = values;
    std::rotate(expected.begin(), expected.end() - 3, expected.end());
    check_same(roll(x, 3, 0), expected);
    check_same(take(x, gpu().upload_as<std::int64_t>({size - 1, 0, -2})),
               {values[size - 1], values[0], values[size - 2]});

    Array<T> y = gpu().upload_as<T>(values);
    y.assign({{size - 30, size - 20}}, slice(x, {{0, 10}}));
    std::copy_n(values.begin(), 10, values.end() - 30);
    check_same(y, values);
}

TEST_CASE_TEMPLATE("small integers wrap after each operation", T, std::int8_t, std::uint8_t, std::int16_t,
                   std::uint16_t) {
    const std::vector<T> a = test::values_of<T>(1001, 2), b = test::values_of<T>(1001, 3);
    const Array<T> x = gpu().upload_as<T>(a), y = gpu().upload_as<T>(b);
    std::vector<T> expected(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto product = static_cast<T>(std::int64_t{a[i]} * b[i]);
        expected[i] = static_cast<T>(std::max(static_cast<T>(product >> 1), static_cast<T>(~a[i])) - 100);
    }
    check_same(tx::maximum((x * y) >> 1, ~x) - 100, expected);

    constexpr T least = std::numeric_limits<T>::min(), most = std::numeric_limits<T>::max();
    check_same(gpu().upload({-1e9f, 1e9f, test::nan, 7.9f}).astype<T>(), {least, most, 0, 7});
    check_same(gpu().upload({-1, 65537}).astype<T>(), {static_cast<T>(-1), 1});
    test::check_throws<tx::ArgumentError>([&] { x + 70000; }, "70000 does not fit");
    test::check_throws<tx::ArgumentError>([&] { gpu().upload_as<T>(std::vector{70000}); }, "70000 does not fit");
    CHECK(all(x < 70000).item());
}

TEST_CASE("64-bit integers compare and add exactly with other types") {
    constexpr std::int64_t odd = (std::int64_t{1} << 53) + 1;
    const auto x = gpu().upload_as<std::int64_t>({odd, -odd, INT64_MAX, -1, 3});
    const auto y = gpu().upload_as<double>({0x1p53, -0x1p53, 0x1p63, -1, test::nan});
    check_same(x > y, {true, false, false, false, false});
    check_same(y > x, {false, true, true, false, false});
    check_same(x == y, {false, false, false, true, false});
    const auto u = gpu().upload_as<std::uint64_t>({odd - 1, 0, std::uint64_t{1} << 63, UINT64_MAX, 3});
    check_same(x < u, {false, true, true, true, false});
    check_same(u <= x, {true, false, false, false, true});
    check_same(u > -1, std::vector(5, true));
    check_same(x == odd, {true, false, false, false, false});
    check_same(gpu().upload_as<std::int64_t>({(1 << 30) + 1}) - gpu().upload({0x1p30f}), {1.0f});
    check_same(gpu().upload({-1}) + gpu().upload({UINT32_MAX}), {std::int64_t{UINT32_MAX} - 1});
    test::check_throws<tx::TypeError>([&] { tx::dynamic::apply("bitwise_and", {x, u}); }, "int64 and uint64");
    test::check_throws<tx::ArgumentError>([&] { take(y, x); }, "index -9007199254740993 is out of range");
    check_same(take(x, u, {.bounds = tx::Bounds::clip}), {3, odd, 3, 3, -1});
}

TEST_CASE("complex numbers come from parts and go back to them") {
    const auto x = gpu().upload_as<double>({0.1, 0, 0}), y = gpu().upload_as<double>({-0.3, 0, 1e-300});
    const Array<Complex128> z(tx::dynamic::make_complex(x, y));
    check_same(conj(z), {{0.1, 0.3}, {0, 0}, {0, -1e-300}});
    check_same(z.astype<Complex64>(), {{0.1f, -0.3f}, {0, 0}, {0, 0}});
    check_same(z.astype<bool>(), {true, false, true});
    check_same(x * Complex128(0, 2), {{0, 0.2}, {0, 0}, {0, 0}});
    check_same(imag(x) + real(x), {0.1, 0, 0});
    test::check_throws<tx::TypeError>([&] { z.astype<double>(); }, "real part");
    test::check_throws<tx::TypeError>([&] { tx::dynamic::apply("floor", {z}); }, "not defined for complex128");
}

TEST_CASE("ramps of doubles and of 64-bit integers") {
    check_same(tx::linspace<double>(gpu(), 0.1, 0.7, 4),
               {0.1, (0.7 - 0.1) / 3 + 0.1, 2 * ((0.7 - 0.1) / 3) + 0.1, 0.7});
    check_same(tx::arange<std::int64_t>(gpu(), -1e10, 2e10, 1e10), {-10'000'000'000, 0, 10'000'000'000});
    test::check_throws<tx::LimitError>([] { tx::arange<std::int64_t>(gpu(), 0x1p60, 0x1p60 + 512); }, "2^53");
    check_same(tx::arange<std::uint8_t>(gpu(), 255, 0, -127), {255, 128, 1});
    check_same(tx::eye<Complex64>(gpu(), 2), {1, 0, 0, 1});
}

TEST_CASE("a wide expression is one pass that reads each plane once") {
    const auto a = gpu().upload_as<double>({0.1, 0.2}), b = gpu().upload_as<double>({1e-17, 1e300});
    const tx::Counters before = gpu().counters();
    check_same(2.5 * a + b, {2.5 * 0.1 + 1e-17, 1e300});
    CHECK(gpu().counters().passes - before.passes == 1);
    CHECK(gpu().counters().bytes_read - before.bytes_read ==
          2 * (gpu().counters().bytes_written - before.bytes_written));
}

TEST_CASE("a fragment's fold fuses wide arithmetic, and reads a long wide function from a pass of its own") {
    const auto a = gpu().upload_as<double>({0.5, 2, 3, 4, 1});
    const auto z = gpu().upload_as<Complex128>({Complex128(3, 4), Complex128(0, -2)});
    const auto passes = [](const Array<double>& total, double expected) {
        const std::int64_t before = gpu().counters().passes;
        CHECK(test::close(total.item(), expected, 1e-13));
        return gpu().counters().passes - before;
    };
    const int stored = gpu().backend() == tx::Backend::fragment;
    CHECK(passes(sum(a * a + 1), 35.25) == 1);
    CHECK(passes(sum(real(conj(z) * z)), 29) == 1);
    CHECK(passes(sum(pow(a, 3) + 1), 105.125) == 1 + stored);
    CHECK(passes(sum(abs(z)), 7) == 1 + stored);
}

TEST_CASE("a fold of a long wide function needs no room for all of its values") {
    tx::ContextOptions options = test::options();
    options.limits.memory_bytes = 1 << 20;
    const tx::Context small = tx::Context::headless(options);
    constexpr int count = 300'001;
    long double expected = 0;
    for (int i = 0; i < count; ++i) expected += std::sqrt(static_cast<double>(i));
    const double total = sum(sqrt(tx::arange<std::int32_t>(small, count).astype<double>())).item();
    CHECK(test::close(total, expected, 1e-13 * expected));
}

TEST_CASE("a literal double keeps its last digit") {
    const tx::Kernel<double> literals(R"(
        const dvec2 small = dvec2(-1.7239444525614835e-13lf, 2.2250738585072014e-308LF);
        dvec4 kernel() { double half_lf = .5lf; return dvec4(small, 0.6931471805601177lf, 1.7976931348623157e308lf * half_lf); })");
    check_same(literals({}, {{"unused", gpu().upload({0.f})}}),
               {-1.7239444525614835e-13, 2.2250738585072014e-308, 0.6931471805601177, 1.7976931348623157e308 / 2});
}

TEST_CASE("kernels, maps and reducers take and give wide types") {
    const std::vector<double> values = test::values_of<double>(test::awkward_size, 4);
    const auto x = gpu().upload_as<double>(values);
    const tx::Kernel<double> step("double kernel(int i) { return tx_multiply(x(i + 1), h); }",
                                  {.edge = tx::Edge::zero});
    std::vector<double> expected(values.size());
    for (std::size_t i = 0; i + 1 < values.size(); ++i) expected[i] = values[i + 1] * 0.1;
    check_same(step(x.shape(), {{"x", x}, {"h", 0.1}}), expected);

    const tx::Kernel<Complex128, std::int64_t, Complex128> several(R"(
        void kernel(int i, out Complex128 square, out Int64 next, out Complex128 before) {
            square = tx_multiply(z(i), z(i));
            next = tx_add(n(i), big);
            before = z(i - 1);
        })",
                                                                   {.edge = tx::Edge::zero});
    const auto z = gpu().upload_as<Complex128>({{1, 2}, {0, 0x1p-200}});
    const auto n = gpu().upload_as<std::int64_t>({-1, 1});
    const auto [square, next, before] = several({2}, {{"z", z}, {"n", n}, {"big", std::int64_t{1} << 32}});
    check_same(square, {{-3, 4}, {-0x1p-400, 0}});
    check_same(next, {UINT32_MAX, std::int64_t{UINT32_MAX} + 2});
    check_same(before, {0, {1, 2}});
    test::check_throws<tx::TypeError>(
        [&] {
            tx::Kernel<float>("float kernel(int i) { return z_at(0.5); }")({1}, {{"z", z}});
        },
        "z_at is not defined");

    const tx::GlslFunction<double> shifted("double f(double x, double by) { return x + by; }");
    check_same(shifted(gpu().upload({0.0f}), 0.1), {0.1});
    const tx::dynamic::GlslReducer ends(R"(
        struct State { dvec2 ends; Int64 count; };
        State lift(double x) { return State(dvec2(x), Int64(1u, 0u)); }
        State combine(State a, State b) {
            return State(dvec2(min(a.ends.x, b.ends.x), max(a.ends.y, b.ends.y)), tx_add(a.count, b.count));
        }
        void finish(State s, out dvec2 ends, out Int64 count) { ends = s.ends; count = s.count; })");
    const std::vector<tx::AnyArray> results = ends.reduce({x});
    check_same(Array<double>(results[0]), {std::ranges::min(values), std::ranges::max(values)});
    check_same(Array<std::int64_t>(results[1]), {test::awkward_size});
}

TEST_CASE("a compiled function replays with wide arrays, and its numbers follow their precision") {
    const auto step = tx::compile([](auto u, auto dt) { return u + dt; });
    std::vector<double> values = test::values_of<double>(test::awkward_size, 5);
    auto u = gpu().upload_as<double>(values);
    for (const double dt : {0.1, 1e-9, 0.3}) {
        u = step(u, dt);
        for (double& value : values) value += dt;
    }
    check_same(u, values);
    check_same(step(gpu().upload({1.0f}), 0.1), {1.0f + 0.1f});
}

TEST_CASE("without doubles, float64 says so and the rest works") {
    CHECK(gpu().has_float64());
    const tx::Context lacking = tx::Context::headless(test::options());
    lacking.inject(tx::Fault::no_float64);
    CHECK(!lacking.has_float64());
    const auto x = lacking.upload({1.0f, 2.0f});
    test::check_throws<tx::TypeError>([&] { lacking.upload_as<double>({1.0}); },
                                      "float64 and complex128 are not available");
    test::check_throws<tx::TypeError>([&] { sum(x.astype<double>()).astype<float>().item(); }, "has no doubles");
    check_same(x.astype<std::int64_t>() << 40, {std::int64_t{1} << 40, std::int64_t{1} << 41});
    check_same(x * Complex128(0, 1), {{0, 1}, {0, 2}});
    check_same(tx::Kernel<float>("float kernel(int i) { float y = h; return x(i) * y; }")({2}, {{"x", x}, {"h", 0.5}}),
               {0.5f, 1.0f});
}

TEST_CASE("arrays print") {
    const auto printed = [](const auto& x) { return (std::ostringstream() << x).str(); };
    CHECK(printed(gpu().upload({1.5f, -20.0f, 0.1f, test::inf}, {2, 2})) == "[[1.5, -20],\n [0.1, inf]]");
    CHECK(printed(tx::arange(gpu(), 1001)) == "[0, 1, 2, ..., 998, 999, 1000]");
    CHECK(printed(gpu().upload_as<std::int8_t>({65, -1})) == "[65, -1]");
    CHECK(printed(gpu().upload({Complex64(0.1f, -2)})) == "[0.1-2j]");
    CHECK(printed(gpu().upload({true, false})) == "[true, false]");
    CHECK(printed(sum(gpu().upload({INT32_MAX, 1}))) == "2147483648");
    CHECK(printed(tx::zeros(gpu(), {0, 3})) == "[]");
}
