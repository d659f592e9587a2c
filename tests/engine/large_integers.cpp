// Integers beyond 2^24, whose last digits a conversion to float32 would round away.
#include "reference.hpp"

namespace test {
namespace {

Host stamps(const Lengths& shape, double first) {
    const std::vector<int> steps = random_integers(static_cast<int>(tx::Shape(shape).size()), 1, 0, 59);
    Host x{shape, {steps.begin(), steps.end()}};
    for (double& value : x.values) value += first;
    return x;
}

template <tx::Element T> tx::Array<T> upload_as(const Host& x) {
    return gpu().upload(std::vector<T>(x.values.begin(), x.values.end()), x.shape);
}

double variance_of(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    const double centre = total(values) / count;
    double squares = 0;
    for (const double value : values) squares += (value - centre) * (value - centre);
    return squares / count;
}

/// Checks f(x), for an f that also takes a double, to float32's rounding.
template <tx::Element T, class F> void check_as_double(const std::vector<T>& values, const F& f) {
    std::vector<double> expected;
    expected.reserve(values.size());
    for (const T value : values) expected.push_back(f(static_cast<double>(value)));
    check_close(read(f(gpu().upload(values))), expected, 0x1p-23);
}

} // namespace

TEST_CASE("the spread and the mean of large integers") {
    CHECK(close(tx::stddev(1'700'000'000 + tx::arange(gpu(), 60)).item(), 17.3181023, 1e-4));
    for (const Lengths& shape : {Lengths{7, 5}, {5003, 4}}) {
        const Host low = stamps(shape, -2147483648.0);
        const Host high = stamps(shape, 4294967236.0);
        for (const std::vector<int>& axes : {std::vector{0}, {0, 1}}) {
            check_close(tx::var(upload_as<int>(low), {.axis = axes}), reduce_along(low, axes, variance_of).values,
                        1e-4);
            check_close(tx::var(upload_as<unsigned>(high), {.axis = axes, .skip_nan = true}),
                        reduce_along(high, axes, variance_of).values, 1e-4);
        }
    }
    const auto ends = gpu().upload({INT32_MAX, INT32_MIN});
    CHECK(close(tx::var(ends, {.ddof = 1}).item(), 0x1p63, 0x1p43));
    CHECK(tx::mean(ends).item() == -0.5f);
    CHECK(std::isnan(tx::mean(tx::zeros<int>(gpu(), {0})).item()));
}

TEST_CASE("large integers meet floats unrounded") {
    const std::vector<int> ints{1'699'999'999, 1'700'000'000, 1'700'000'001, 1'700'000'063, -1, 0, 2,
                                INT32_MAX,     INT32_MIN};
    for (const double y : {1.7e9, 1'700'000'000.5, 1'700'000'063.0000002, -1.0000000001, 0x1p31, -0x1p31, 1e300,
                           double{inf}, double{nan}}) {
        CAPTURE(y);
        check_as_double(ints, [&](auto v) { return v == y; });
        check_as_double(ints, [&](auto v) { return v < y; });
        check_as_double(ints, [&](auto v) { return y <= v; });
    }
    check_as_double(ints, [](auto v) { return v - 1'700'000'000.25; });
    check_as_double(ints, [](auto v) { return -1.7e9f + v; });
    const std::vector<unsigned> naturals{UINT32_MAX, UINT32_MAX - 200, 0, 1u << 31};
    check_as_double(naturals, [](auto v) { return 0x1p32 - v; });
    check_as_double(naturals, [](auto v) { return v >= 4294967295.0; });

    const auto x = gpu().upload({1'699'999'999, 1'700'000'000, 1'700'002'799, 1'700'002'800, -1'700'000'001});
    const auto y = tx::full(gpu(), {1}, 1.7e9f).evaluate();
    check_equal(x != y, {1, 0, 1, 1, 1});
    check_close(y - x, std::vector<double>{1, 0, -2799, -2800, 3400000001}, 0x1p-24);
    check_equal(x % 3600.0, {799, 800, 3599, 0, 2799});
    check_equal(tx::floor_divide(x, 3600.0), {472222, 472222, 472222, 472223, -472223});
}

TEST_CASE("searchsorted and histogram do not round integers") {
    const auto ints = gpu().upload({INT32_MIN, 2, 1'699'999'999, 1'700'000'000, 1'700'000'001, INT32_MAX});
    const auto floats = gpu().upload({-inf, -0x1p31f, 1.5f, 2.5f, 1.7e9f, 0x1p31f, nan});
    check_equal(tx::dynamic::searchsorted(ints, floats, false), {0, 0, 1, 2, 3, 6, 6});
    check_equal(tx::dynamic::searchsorted(ints, floats, true), {0, 1, 1, 2, 4, 6, 6});
    check_equal(tx::dynamic::searchsorted(floats, ints, false), {1, 3, 4, 4, 5, 5});
    check_equal(tx::dynamic::searchsorted(floats, ints, true), {2, 3, 4, 5, 5, 5});

    check_close(tx::histogram(1'700'000'000 + tx::arange(gpu(), 60), 3).counts, {20, 20, 20});
    check_close(tx::histogram(gpu().upload({UINT32_MAX, UINT32_MAX - 1, 0u}), 2, 0x1p32 - 3, 0x1p32).counts, {1, 1});
}

TEST_CASE("a product of uint32 is unsigned") {
    const tx::Int64Array product = tx::prod(gpu().upload({UINT32_MAX, UINT32_MAX}));
    CHECK(product.to_unsigned() == std::vector<std::uint64_t>{0xFFFFFFFE00000001});
    CHECK(product.astype<float>().item() == 0x1p64f);
    check_throws<tx::LimitError>([&] { product.item(); }, "18446744065119617025 does not fit in int64");
    CHECK(tx::prod(gpu().upload({UINT32_MAX, 1u << 31})).item() == 0x7FFFFFFF80000000);
}

TEST_CASE("a linspace of integers rounds down") {
    const auto spaced = [](double start, double stop, int count, bool endpoint, tx::DType dtype = tx::DType::int32) {
        return tx::dynamic::linspace(gpu(), start, stop, count, endpoint, dtype);
    };
    check_equal(spaced(-3, 3, 5, true), {-3, -2, 0, 1, 3});
    check_equal(spaced(-0.5, 9, 1, true), {-1});
    check_equal(spaced(1'700'000'001, 1'700'000'006, 3, true), {1'700'000'001, 1'700'000'003, 1'700'000'006});
    check_equal(spaced(0, 0x1p32, 4, false, tx::DType::uint32), {0, 0x1p30, 0x1p31, 0x3p30});
    check_throws<tx::ArgumentError>([&] { spaced(0, 0x1p31, 4, true); }, "does not fit in int32");
}

} // namespace test
