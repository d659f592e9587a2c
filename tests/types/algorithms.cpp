// Reductions, scans, sorts, selections and products of the types beyond the four of 32 bits.
#include "values.hpp"

#include <numeric>

namespace {

using test::awkward_size;
using test::check_close;
using test::check_same;
using test::Complex128;
using test::Complex64;
using test::gpu;
using tx::Array;
using Exact = std::complex<long double>;

/// The contract's bound for a sum, relative to the sum of magnitudes.
template <class T> constexpr double sum_bound = sizeof(std::abs(T{})) == 8 ? 1e-6 * 0x1p-29 : 1e-6;

/// Checks that element i is the sum of term(i, k) over k below length(i): exactly for integers, which wrap.
template <class T, class Length, class Term> void check_sums(const Array<T>& actual, Length length, Term term) {
    const std::vector<T> found = actual.to_vector();
    std::int64_t wrong = 0;
    for (std::int64_t i = 0; i < std::ssize(found); ++i) {
        std::conditional_t<std::integral<T>, std::uint64_t, Exact> total = 0;
        long double size = 0;
        for (std::int64_t k = 0; k < length(i); ++k) {
            total += term(i, k);
            if constexpr (!std::integral<T>) size += std::abs(term(i, k));
        }
        if constexpr (std::integral<T>) {
            wrong += found[i] != static_cast<T>(total);
        } else {
            wrong += !(std::abs(Exact(found[i]) - total) <= sum_bound<T> * size);
        }
    }
    CHECK(wrong == 0);
}

/// A value in the type in which check_sums() adds.
template <class T> auto exact(T value) {
    if constexpr (std::integral<T>) {
        return static_cast<std::uint64_t>(+value);
    } else {
        return Exact(value);
    }
}

auto always(std::int64_t length) {
    return [length](std::int64_t) { return length; };
}

} // namespace

TEST_CASE_TEMPLATE("sums along each axis", T, double, std::int64_t, Complex128) {
    constexpr std::int64_t rows = 131, columns = 127;
    const std::vector<T> values = test::values_of<T>(rows * columns, 1);
    const Array<T> x = gpu().upload_as<T>(values, {rows, columns});
    check_sums(sum(x), always(rows * columns), [&](auto, auto k) { return exact(values[k]); });
    check_sums(sum(x, {.axis = 0}), always(rows), [&](auto j, auto k) { return exact(values[k * columns + j]); });
    check_sums(sum(x, {1}), always(columns), [&](auto i, auto k) { return exact(values[i * columns + k]); });
    check_same(sum(tx::zeros<T>(gpu(), {0})), {T{}});
}

TEST_CASE("the ways that are tuned for large folds take doubles") {
    tx::ContextOptions options = test::options();
    options.limits.large_work = 1;
    const tx::Context eager = tx::Context::headless(options);
    for (const std::int64_t columns : {3, 127}) {
        const std::int64_t rows = 40000 / columns;
        const std::vector<double> values = test::values_of<double>(rows * columns, 2);
        const auto x = eager.upload_as<double>(values, {rows, columns});
        check_sums(sum(x, {0}), always(rows), [&](auto j, auto k) { return exact(values[k * columns + j]); });
        check_sums(sum(x, {1}), always(columns), [&](auto i, auto k) { return exact(values[i * columns + k]); });
    }
}

TEST_CASE_TEMPLATE("running sums, sums by group and by key", T, double, std::int64_t, std::int8_t, Complex64) {
    const std::vector<T> values = test::values_of<T>(awkward_size, 3);
    const Array<T> x = gpu().upload_as<T>(values);
    // Every element of a scan is checked against the one before it, and a few against the whole sum.
    const Array<T> running = inclusive_scan(x).evaluate();
    check_sums(
        slice(running, {{.step = 4102}}), [](auto i) { return 4102 * i + 1; },
        [&](auto, auto k) { return exact(values[k]); });
    const Array<T> steps = slice(running, {{.start = 1}}) - slice(running, {{.stop = -1}});
    if constexpr (std::integral<T>) {
        check_same(steps, {values.begin() + 1, values.end()});
    } else {
        CHECK(max(abs(steps - slice(x, {{.start = 1}}))).item() < 300 * sum_bound<T>);
    }

    const Array<std::int32_t> place = tx::arange(gpu(), awkward_size);
    check_sums(
        scatter_add(tx::zeros<T>(gpu(), {7}), place % 7, x), [](auto i) { return (awkward_size - i + 6) / 7; },
        [&](auto i, auto k) { return exact(values[7 * k + i]); });
    const auto [keys, totals] = reduce_by_key((place >> 10).astype<std::int64_t>() << 32, x);
    check_same(keys, (tx::arange<std::int64_t>(gpu(), 17) << 32).to_vector());
    check_sums(
        totals, [](auto i) { return std::min<std::int64_t>(1024, awkward_size - 1024 * i); },
        [&](auto i, auto k) { return exact(values[1024 * i + k]); });
}

TEST_CASE_TEMPLATE("extremes, sorts, searches and selections", T, double, std::uint64_t, std::int8_t) {
    std::vector<T> values = test::values_of<T>(awkward_size, 4);
    std::copy_n(values.begin(), 100, values.end() - 100); // Ties.
    const Array<T> x = gpu().upload_as<T>(values);
    CHECK(min(x).item() == std::ranges::min(values));
    CHECK(argmax(x).item() == std::ranges::max_element(values) - values.begin());

    std::vector<std::int32_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::int32_t i) { return values[i]; });
    check_same(argsort(x), order);
    std::vector<T> sorted = values;
    std::ranges::sort(sorted);
    check_same(top_k(x, 5).values, {sorted.rbegin(), sorted.rbegin() + 5});
    for (std::size_t i = 0; i < values.size(); ++i)
        order[i] = static_cast<std::int32_t>(std::ranges::lower_bound(sorted, values[i]) - sorted.begin());
    check_same(searchsorted(sort(x), x), order);

    const T middle = sorted[sorted.size() / 2];
    std::erase_if(values, [&](T value) { return value <= middle; });
    check_same(copy_if(x, [&](auto value) { return value > middle; }), values);
}

TEST_CASE("NaN among doubles means what it does in numpy") {
    const auto x = gpu().upload_as<double>({2, test::nan, -1e300, test::nan, test::nan, test::nan}, {2, 3});
    check_close(max(x, {1}), std::vector{test::nan, test::nan});
    check_same(argmin(x, {1}), {1, 0});
    check_close(nanmin(x, {1}), std::vector<double>{-1e300, test::nan});
    check_close(nanmean(x, {0}), std::vector<double>{2, test::nan, -1e300});
    check_close(sort(reshape(x, {6})), std::vector<double>{-1e300, 2, test::nan, test::nan, test::nan, test::nan});
    CHECK(nanargmin(x).item() == 2);
    test::check_throws<tx::ArgumentError>([&] { nanargmax(x, {1}); }, "all NaN");
    CHECK(nanvar(gpu().upload_as<double>({1, test::nan, 3}), {.ddof = 1}).item() == 2);
    CHECK(std::isnan(var(gpu().upload_as<double>({1, test::inf})).item()));
    CHECK(std::isnan(mean(tx::zeros<double>(gpu(), {0})).item()));
}

TEST_CASE("statistics of doubles keep their digits, and overflow only with their answers") {
    std::vector<double> values{10000000.2};
    for (int i = 0; i < 500; ++i) values.insert(values.end(), {10000000.1, 10000000.3});
    CHECK(std::abs(stddev(gpu().upload_as<double>(values), {.ddof = 1}).item() - 0.1) < 1e-9);
    CHECK(mean(gpu().upload_as<double>({1.5e308, 1.5e308})).item() == 1.5e308);
    CHECK(mean(gpu().upload_as<std::int64_t>({1'700'000'000'001, 1'700'000'000'002})).item() == 1'700'000'000'001.5);
    CHECK(prod(gpu().upload_as<double>({0x1p900, 0x1p900, 3, 0x1p-1000})).item() == 0x3p800);
    CHECK(tx::reduce(gpu().upload_as<double>({0.1, 1e-12}), 0.0) == 0.1 + 1e-12);

    const auto x = gpu().upload_as<double>({0x5p900, 0xcp900, 0x5p-900, -0xcp-900, 0, 0, test::inf, 1}, {4, 2});
    check_same(norm(x, {.axis = 1}), {0xdp900, 0xdp-900, 0, test::inf});
    const double cubic = std::cbrt(125.0 + 1728);
    check_close(norm(x, {.ord = 3, .axis = 1}), std::vector<double>{cubic * 0x1p900, cubic * 0x1p-900, 0, test::inf},
                1e-15);
    check_close(norm(x, {.ord = -1, .axis = 1}), std::vector<double>{0x3cp900 / 17, 0x3cp-900 / 17, 0, 1}, 1e-15);

    CHECK(mean(x, {.axis = 0, .keepdims = true}).shape() == tx::Shape{1, 2});
    CHECK(nanvar(x, {.axis = 0, .keepdims = true}).shape() == tx::Shape{1, 2});
    CHECK(var(x, {0, 1}).dtype() == tx::DType::float64);

    const auto z = gpu().upload_as<Complex128>({{3, 4}, {-1, 2}});
    check_same(mean(z), {{1, 3}});
    check_same(var(z), {5});
    check_same(prod(z), {{-11, 2}});
    check_close(norm(z), std::vector{std::sqrt(30.0)}, 1e-15);
}

TEST_CASE_TEMPLATE("products of matrices", T, double, std::int64_t, std::int16_t, Complex128) {
    // The terms of the second fill several pieces, and where pages are small, more of them than a kernel can read.
    for (const std::int64_t terms : {13, 6151}) {
        constexpr std::int64_t stack = 2, rows = 3, columns = 5;
        const std::vector<T> a = test::values_of<T>(stack * rows * terms, 5),
                             b = test::values_of<T>(terms * columns, 6);
        const Array<T> product =
            tx::linalg::matmul(gpu().upload_as<T>(a, {stack, rows, terms}), gpu().upload_as<T>(b, {terms, columns}));
        CHECK(product.shape() == tx::Shape{stack, rows, columns});
        check_sums(product, always(terms), [&](auto i, auto k) {
            return exact(a[i / columns * terms + k]) * exact(b[k * columns + i % columns]);
        });
    }
}

TEST_CASE("histograms of any type, on the GPU") {
    const auto stamps = tx::arange<std::int64_t>(gpu(), awkward_size) + 1'700'000'000'000;
    for (const std::int64_t bins : {3, 100}) {
        const auto edges = tx::arange<double>(gpu(), bins + 1) * 100 + 1'700'000'000'000.0;
        const std::int64_t before = gpu().counters().bytes_downloaded;
        const Array<std::int64_t> counts = histogram_counts(stamps, edges).evaluate();
        CHECK(gpu().counters().bytes_downloaded == before);
        std::vector<std::int64_t> expected(bins, 100);
        ++expected.back();
        check_same(counts, expected);
    }
    CHECK(histogram(gpu().upload_as<double>({1, 1 + 1e-12, 1 + 4e-12}), 2).counts == std::vector<std::int64_t>{2, 1});
    CHECK(histogram(gpu().upload_as<std::uint8_t>({0, 100, 255}), 2).counts == std::vector<std::int64_t>{2, 1});
    test::check_throws<tx::TypeError>([] { histogram(tx::zeros<Complex64>(gpu(), {1})); }, "complex64");
}
