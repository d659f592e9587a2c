#include "io/files.hpp"

#include <texelate/stream/reduce.hpp>
#include <texelate/stream/tiles.hpp>

#include <numeric>
#include <thread>
#include <tuple>

using tx::stream::Reduction;

namespace {

constexpr tx::DType float64 = tx::DType::float64;
constexpr std::int64_t small_limit = 64 << 10;
// Under that limit a tile is 32 rows of this many columns. Those fold in one pass, which spares compiling shaders.
constexpr std::int64_t wide = 64;

/// A context with so little memory that a few thousand elements take several tiles.
const tx::Context& small_gpu() {
    static const tx::Context context = [] {
        tx::ContextOptions options = test::options();
        options.limits.memory_bytes = small_limit;
        if (test::paged()) options.limits.texture_side = 16; // Even so small a tile then has two pages.
        return tx::Context::headless(options);
    }();
    return context;
}

/// numpy's answer for one vector, and the error that the contract allows in float32.
std::pair<long double, long double> reference(Reduction reduction, const std::vector<long double>& x,
                                              const tx::stream::Options& options) {
    long double sum = 0, magnitude = 0, count = 0, nonzero = 0, powers = 0, squares = 0, product = 1, largest = 0;
    std::int64_t least = -1, most = -1;
    for (std::int64_t i = 0; i < std::ssize(x); ++i) {
        if (options.skip_nan && std::isnan(x[i])) continue;
        sum += x[i], magnitude += std::abs(x[i]), ++count, nonzero += x[i] != 0, product *= x[i];
        powers += std::pow(std::abs(x[i]), options.ord);
        largest = std::max(largest, std::abs(x[i]));
        if (least < 0 || (!std::isnan(x[least]) && !(x[i] >= x[least]))) least = i;
        if (most < 0 || (!std::isnan(x[most]) && !(x[i] <= x[most]))) most = i;
    }
    long double residue = 0; // What the rounded mean leaves over.
    for (const long double value : x)
        if (!options.skip_nan || !std::isnan(value))
            squares += std::pow(value - sum / count, 2), residue += value - sum / count;
    const long double variance = (squares - residue * residue / count) / (count - options.ddof);
    const long double norm =
        std::isinf(options.ord) && !std::isnan(sum) ? largest : std::pow(powers, 1.0L / options.ord);
    switch (reduction) {
    case Reduction::sum: return {sum, 1e-6 * magnitude};
    case Reduction::prod: return {product, 1e-7 * count * std::abs(product)};
    case Reduction::mean: return {sum / count, 1e-6 * magnitude / count};
    case Reduction::var: return {variance, 1e-4 * variance};
    case Reduction::stddev: return {std::sqrt(variance), 1e-4 * std::sqrt(variance)};
    case Reduction::min: return {x[least], 0};
    case Reduction::max: return {x[most], 0};
    case Reduction::argmin: return {least, 0};
    case Reduction::argmax: return {most, 0};
    case Reduction::norm: return {norm, (options.ord == 2 ? 1e-6 : 1e-5) * norm};
    default: return {nonzero, 0};
    }
}

/// Reduces the values through a .npy file in several tiles, and checks every element of the result.
template <class T>
void check_streamed(Reduction reduction, const std::vector<T>& values, const tx::Shape& shape,
                    const tx::stream::Options& options = {}) {
    const test::Scratch scratch;
    tx::io::write_npy(scratch / "x.npy", values, shape);
    const tx::stream::Result result = tx::stream::reduce_files(small_gpu(), reduction, {scratch / "x.npy"}, options);
    const std::int64_t length = options.axis ? shape[*options.axis] : shape.size();
    const std::int64_t inner = options.axis ? shape.strides()[*options.axis] : 1;
    INFO(tx::concat(reduction, " of ", shape, " along ", options.axis.value_or(-1), ", skip_nan ", options.skip_nan));
    CHECK(result.tiles > 1);
    REQUIRE(result.shape.size() == shape.size() / length);
    for (std::int64_t i = 0; i < result.shape.size(); ++i) {
        std::vector<long double> x(length);
        for (std::int64_t k = 0; k < length; ++k) x[k] = values[(i / inner * length + k) * inner + i % inner];
        double expected = 0, tolerance = 0;
        std::tie(expected, tolerance) = reference(reduction, x, options);
        const bool doubles = options.dtype == tx::DType::float64;
        if (doubles) tolerance *= 0x1p-29;
        const double actual = result.integral ? static_cast<double>(result.integers.at(i))
                              : doubles       ? result.doubles.at(i)
                                              : result.floats.at(i);
        REQUIRE_MESSAGE(test::close(actual, expected, tolerance), "element ", i, ": ", actual, " for ", expected);
    }
}

/// Seeded uniform values that use all the digits of a double.
std::vector<double> fine_uniform(std::int64_t count, unsigned seed, double lowest, double highest) {
    std::mt19937_64 random(seed);
    std::vector<double> values(count);
    for (double& value : values) value = lowest + (highest - lowest) * static_cast<double>(random() >> 11) * 0x1p-53;
    return values;
}

/// Each value repeated across a row.
template <class T> std::vector<T> widened(const std::vector<T>& column) {
    std::vector<T> values;
    for (const T value : column) values.insert(values.end(), wide, value);
    return values;
}

std::int64_t exactly(Reduction reduction, const std::vector<std::int64_t>& a, const std::vector<std::int64_t>& b = {}) {
    const test::Scratch scratch;
    std::vector<std::string> paths{scratch.file("a.npy", test::npy("<i8", widened(a), {a.size(), wide}))};
    if (!b.empty()) paths.push_back(scratch.file("b.npy", test::npy("<i8", widened(b), {b.size(), wide})));
    const std::vector<std::int64_t> all = tx::stream::reduce_files(small_gpu(), reduction, paths, {.axis = 0}).integers;
    CHECK(all == std::vector<std::int64_t>(wide, all.at(0)));
    return all[0];
}

/// A user's own source, whose element in row r is r % 7. It notes the threads that read it.
struct Sevens : tx::io::TileSource {
    explicit Sevens(std::int64_t total) : length(total) {}
    const tx::Table& header() const override { return table; }
    std::int64_t rows() override { return length; }
    void seek(std::int64_t to) override { row = to; }
    bool read(std::int64_t count, tx::io::Tile& tile) override {
        if (row >= broken_from) throw tx::FileError("the source broke");
        threads.insert(std::this_thread::get_id());
        tile.rows = std::min(count, length - row);
        largest_tile = std::max(largest_tile, tile.rows);
        tile.storage.resize(tile.rows);
        for (float& value : tile.storage) value = static_cast<float>(row++ % 7);
        tile.values = tile.storage;
        return tile.rows > 0;
    }

    tx::Table table{.names = {"x"}};
    std::int64_t length, row = 0, largest_tile = 0, broken_from = INT64_MAX;
    std::set<std::thread::id> threads;
};

} // namespace

TEST_CASE("every streamed reduction matches float64, with and without NaN") {
    std::vector<float> values = test::uniform(101 * wide, 1, 0.9f, 1.1f);
    values[5] = 0;
    values[wide * 40] = values[wide * 90] = 2; // A tie between tiles.
    values[wide * 50 + 1] = values[wide * 70 + 1] = test::nan;
    for (int row = 0; row < 80; ++row) values[wide * row + 2] = test::nan; // Whole tiles of it.
    for (int i = 0; i <= static_cast<int>(Reduction::count_nonzero); ++i)
        if (const auto reduction = static_cast<Reduction>(i); reduction != Reduction::dot)
            check_streamed(reduction, values, {101, wide}, {.axis = 0});
    for (const Reduction reduction : {Reduction::mean, Reduction::stddev, Reduction::argmin, Reduction::norm})
        check_streamed(reduction, values, {101, wide}, {.axis = 0, .skip_nan = true});

    for (int row = 80; row < 101; ++row) values[wide * row + 2] = test::nan;
    CHECK_THROWS_AS(tx::stream::reduce(small_gpu(), Reduction::argmin, *tx::io::memory_tiles(values, wide),
                                       {.axis = 0, .skip_nan = true}),
                    tx::ArgumentError);
}

TEST_CASE("tiles may cut any axis") {
    const std::vector<float> values = test::uniform(2 * 2312, 2, -1, 1);
    check_streamed(Reduction::sum, values, {2, 2312});
    for (const tx::Shape& shape : {tx::Shape{2, 2312}, tx::Shape{2, 289, 8}})
        for (int axis = 0; axis < shape.rank(); ++axis) check_streamed(Reduction::sum, values, shape, {.axis = axis});
}

TEST_CASE("merging keeps the contract") {
    // A variance far from zero, with a drift so that the tiles' means matter.
    std::vector<float> far = test::uniform(200 * wide, 3);
    for (std::size_t i = 0; i < far.size(); ++i) far[i] += 1e6f + static_cast<float>(i) / 6400;
    check_streamed(Reduction::var, far, {200, wide}, {.axis = 0});
    for (const double ord : {2.0, 3.0, -1.0, HUGE_VAL})
        check_streamed(Reduction::norm, test::uniform(101 * wide, 4, 1e30f, 3e30f), {101, wide},
                       {.axis = 0, .ord = ord});
}

TEST_CASE("a tile's result may leave float32's range when the answer does not") {
    const auto halves = [](float first, float second) {
        std::vector<float> values = test::uniform(128 * wide, 7, 1, 1.1f);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] *= i < 64 * wide ? first : second;
        for (std::size_t i = 0; i < values.size(); i += wide) values[i] = 1.01f; // One column is ordinary.
        return values;
    };
    std::vector<float> values = halves(3e38f, -3e38f);
    for (const Reduction reduction : {Reduction::sum, Reduction::mean, Reduction::stddev})
        check_streamed(reduction, values, {128, wide}, {.axis = 0});
    for (std::size_t i = 1; i < values.size(); ++i) values[i] = i / wide % 4 ? 3e38f : -3e38f;
    check_streamed(Reduction::stddev, values, {128, wide}, {.axis = 0});
    values = halves(1, 1);
    std::fill_n(values.begin(), wide, 1.5e20f);
    check_streamed(Reduction::var, values, {128, wide}, {.axis = 0});

    const std::vector<float> a = halves(1e37f, -1e37f), b = halves(8, 8);
    const auto dots =
        tx::stream::dot(small_gpu(), *tx::io::memory_tiles(a, wide), *tx::io::memory_tiles(b, wide), {.axis = 0});
    for (std::int64_t column = 0; column < wide; ++column) {
        double expected = 0, magnitude = 0;
        for (std::size_t i = column; i < a.size(); i += wide)
            expected += double{a[i]} * b[i], magnitude += std::abs(double{a[i]} * b[i]);
        CHECK(test::close(dots.floats.at(column), expected, 1e-6 * magnitude));
    }

    values = halves(-1e4f, 1e-4f);
    values[wide + 1] = values[100 * wide + 2] = 0;
    values[3] = values[100 * wide + 3] = test::nan;
    values[100 * wide + 4] = -HUGE_VALF;
    for (const bool skip_nan : {false, true})
        check_streamed(Reduction::prod, values, {128, wide}, {.axis = 0, .skip_nan = skip_nan});
}

TEST_CASE("a product of long tiles keeps its exponent") {
    // Even these factors' fractions overflow, and then underflow, within a tile.
    std::vector<float> values(8192, 1.9f * 0x1p100f);
    std::fill(values.begin() + 4096, values.end(), 0x1p-100f / 1.9f);
    const auto product = [&] {
        return tx::stream::reduce(small_gpu(), Reduction::prod, *tx::io::memory_tiles(values, 1)).floats.at(0);
    };
    CHECK(test::close(product(), std::pow(double{values[0]} * values.back(), 4096), 1e-7 * 8192));
    std::iota(values.begin(), values.end(), 0.0f);
    CHECK(product() == 0);
}

TEST_CASE("integers stay exact, or the answer is an error") {
    constexpr std::int64_t big = (std::int64_t{1} << 60) + 1;
    std::vector<std::int64_t> values(100, INT32_MAX);
    CHECK(exactly(Reduction::sum, values) == 100LL * INT32_MAX);
    values[71] = values[99] = big;
    values[70] = big - 1;
    values[10] = -7;
    CHECK(exactly(Reduction::sum, values) == 96LL * INT32_MAX + 3 * big - 8);
    CHECK(exactly(Reduction::argmax, values) == 71);
    CHECK(exactly(Reduction::max, values) == big);
    CHECK_THROWS_AS(exactly(Reduction::sum, {INT64_MAX, 1}), tx::LimitError);
    CHECK(exactly(Reduction::dot, {INT32_MIN, INT32_MAX, -3}, {INT32_MAX, 65535, -5}) ==
          std::int64_t{INT32_MIN} * INT32_MAX + 65535LL * INT32_MAX + 15);
    CHECK(exactly(Reduction::prod, {-2'000'000'011, 2'000'000'033}) == -2'000'000'011LL * 2'000'000'033);
    CHECK(exactly(Reduction::prod, {-big, 7}) == -7 * big);
    CHECK_THROWS_AS(exactly(Reduction::prod, {big, 16}), tx::LimitError);
    std::vector<std::int64_t> sevens(100, 7);
    CHECK_THROWS_AS(exactly(Reduction::prod, sevens), tx::LimitError);
    sevens.back() = 0;
    CHECK(exactly(Reduction::prod, sevens) == 0);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1'700'000'000'000 + static_cast<std::int64_t>(i);
    check_streamed(Reduction::var, widened(values), {100, wide}, {.axis = 0});
}

TEST_CASE("every streamed reduction keeps the contract in float64") {
    std::vector<double> values = fine_uniform(51 * wide, 1, 0.9, 1.1);
    values[5] = 0;
    values[wide * 10] = 2;
    values[wide * 20] = values[wide * 45] = 2 + 0x1p-51; // A tie between tiles, which float32 would see earlier.
    values[wide * 25 + 1] = test::nan;
    for (int row = 0; row < 40; ++row) values[wide * row + 2] = test::nan;
    for (int i = 0; i <= static_cast<int>(Reduction::count_nonzero); ++i)
        if (const auto reduction = static_cast<Reduction>(i); reduction != Reduction::dot)
            check_streamed(reduction, values, {51, wide}, {.axis = 0, .ddof = 1, .skip_nan = true, .dtype = float64});
    check_streamed(Reduction::sum, values, {51, wide}, {.axis = 0, .dtype = float64});
}

TEST_CASE("float64 tiles merge far from zero, and beyond the range of a double") {
    const tx::stream::Options options{.axis = 0, .skip_nan = true, .dtype = float64};
    check_streamed(Reduction::stddev, fine_uniform(64 * wide, 2, 1e12, 1e12 + 1), {64, wide}, options);
    std::vector<std::int64_t> stamps(64 * wide);
    for (std::size_t i = 0; i < stamps.size(); ++i) stamps[i] = 1'700'000'000'000'000'000 + i * i % 1001;
    check_streamed(Reduction::stddev, stamps, {64, wide}, options);

    const auto halves = [](double first, double second) {
        std::vector<double> values = fine_uniform(64 * wide, 3, 1, 1.1);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] *= i < 32 * wide ? first : second;
        return values;
    };
    check_streamed(Reduction::sum, halves(1e308, -1e308), {64, wide}, options);
    check_streamed(Reduction::stddev, halves(1e308, -1e308), {64, wide}, options);
    check_streamed(Reduction::prod, halves(-1e100, 1e-100), {64, wide}, options);
}

TEST_CASE("a source of doubles is reduced in float64, and one of floats on request") {
    const std::vector<double> a = fine_uniform(4515, 4, 0, 1);
    const std::vector<float> b = test::uniform(4515, 5);
    long double expected = 0;
    for (std::size_t i = 0; i < a.size(); ++i) expected += static_cast<long double>(a[i]) * b[i];
    const auto left = tx::io::memory_tiles<double>(a, 3), right = tx::io::memory_tiles(b, 7);
    const tx::stream::Result result = tx::stream::dot(small_gpu(), *left, *right);
    CHECK(result.dtype == float64);
    CHECK(test::close(result.doubles.at(0), expected, 1e-6 * 0x1p-29 * expected));
    CHECK(small_gpu().counters().peak_texture_bytes <= small_limit);
    Sevens none(0);
    CHECK(tx::stream::reduce(small_gpu(), Reduction::prod, none, {.dtype = float64}).doubles == std::vector{1.0});
    CHECK_THROWS_AS(tx::stream::reduce(small_gpu(), Reduction::sum, none, {.dtype = tx::DType::int32}),
                    tx::ArgumentError);

    std::vector<double> seen;
    tx::stream::for_each_tile<double>(small_gpu(), *left, 400, [&](const auto& values, const auto&, auto) {
        std::ranges::copy(values.to_vector(), std::back_inserter(seen));
    });
    CHECK(seen == a);
    CHECK_THROWS_AS(tx::stream::read_ahead(*left, 400, [](const auto&, auto) {}), tx::TypeError);
}

TEST_CASE("without the driver's doubles float64 is refused before any row is read, and the rest works") {
    const tx::Context gpu = tx::Context::headless(test::options());
    gpu.inject(tx::Fault::no_float64);
    Sevens source(7);
    test::check_throws<tx::TypeError>([&] { tx::stream::reduce(gpu, Reduction::sum, source, {.dtype = float64}); },
                                      "float64");
    CHECK(source.threads.empty());
    CHECK(tx::stream::reduce(gpu, Reduction::sum, source).floats == std::vector<float>{21});
    const test::Scratch scratch;
    const std::string path = scratch.file("x.npy", test::npy<std::int64_t>("<i8", {1LL << 60, 5}, {2}));
    CHECK(tx::stream::reduce_files(gpu, Reduction::max, {path}).integers.at(0) == 1LL << 60);
}

TEST_CASE("dot reads two sources in step") {
    const std::vector<float> a = test::uniform(4515, 5), b = test::uniform(4515, 6);
    double expected = 0;
    for (std::size_t i = 0; i < a.size(); ++i) expected += double{a[i]} * b[i];
    const auto left = tx::io::memory_tiles(a, 3), right = tx::io::memory_tiles(b, 7);
    test::check_close(tx::stream::dot(small_gpu(), *left, *right).floats, std::vector{expected}, 1e-6);
    CHECK_THROWS_AS(tx::stream::dot(small_gpu(), *left, *right, {.axis = 0}), tx::ShapeError);
    CHECK_THROWS_AS(tx::stream::dot(small_gpu(), *left, *tx::io::memory_tiles(std::span(b).subspan(3), 3)),
                    tx::ShapeError);
}

TEST_CASE("an array with no elements") {
    const test::Scratch scratch;
    const std::string path = scratch.file("x.npy", tx::io::npy_header("<f4", {0, 2}));
    const auto reduce = [&](Reduction reduction, std::optional<int> axis) {
        return tx::stream::reduce_files(small_gpu(), reduction, {path}, {.axis = axis});
    };
    CHECK(reduce(Reduction::prod, {}).floats == std::vector<float>{1});
    CHECK(reduce(Reduction::sum, 0).floats == std::vector<float>{0, 0});
    CHECK(reduce(Reduction::max, 1).shape == tx::Shape{0});
    CHECK_THROWS_AS(reduce(Reduction::max, {}), tx::ShapeError);
    CHECK_THROWS_AS(reduce(Reduction::sum, 2), tx::ShapeError);
}

TEST_CASE("a user's source streams in memory that stays flat when it grows tenfold") {
    Sevens some(7000), many(70'000);
    CHECK(tx::stream::reduce(small_gpu(), Reduction::sum, some).floats == std::vector<float>{21'000});
    CHECK(tx::stream::reduce(small_gpu(), Reduction::sum, many).floats == std::vector<float>{210'000});
    CHECK(many.largest_tile == some.largest_tile);
    CHECK(many.threads.size() > 1);
    CHECK(small_gpu().counters().peak_texture_bytes <= small_limit);
    Sevens none(0);
    CHECK(tx::stream::reduce(small_gpu(), Reduction::sum, none).floats == std::vector<float>{0});
}

TEST_CASE("the tile loop visits every row once, and passes on errors from either thread") {
    Sevens source(7000);
    const std::int64_t rows = tx::stream::tile_rows(small_gpu(), 16);
    CHECK(rows == small_limit / 2 / 16);
    std::int64_t seen = 0;
    tx::stream::for_each_tile(small_gpu(), source, rows, [&](const auto& values, const auto& tile, std::int64_t first) {
        CHECK(first == seen);
        CHECK(values.shape() == tx::Shape{tile.rows, 1});
        CHECK(values.to_vector() == tile.storage);
        seen += tile.rows;
    });
    CHECK(seen == 7000);
    CHECK_THROWS_AS(tx::stream::read_ahead(source, 100, [](const auto&, auto) { throw tx::Cancelled("stop"); }),
                    tx::Cancelled);
    source.broken_from = 3000;
    CHECK_THROWS_AS(tx::stream::reduce(small_gpu(), Reduction::sum, source), tx::FileError);
}
