// Scans, selections and reduce_by_key of arrays that are large enough for the compute back end to cut into strips.
#include "reference.hpp"

namespace test {
namespace {

/// A context in which 512 elements count as large.
const tx::Context& eager_gpu() {
    static const tx::Context context = [] {
        tx::ContextOptions wanted = options();
        wanted.limits.large_work = 512 << 16;
        return tx::Context::headless(wanted);
    }();
    return context;
}

/// Maps x -> m x + c on 16-bit numbers, packed as (m, c). Composing them is associative but does not commute.
const auto then = [](auto f, auto g) {
    return ((f >> 16) * (g >> 16) << 16) | (((g >> 16) * (f & 0xffffu) + (g & 0xffffu)) & 0xffffu);
};

std::vector<unsigned> affine_maps(std::size_t count) {
    std::mt19937 random(1);
    std::vector<unsigned> maps(count);
    for (unsigned& map : maps) map = random() | 0x10000u;
    return maps;
}

/// The fragment back end has no strips. algorithms.cpp tests what it does instead.
doctest::skip unless_fragment() {
    const char* const backend = std::getenv("TEXELATE_BACKEND");
    return doctest::skip(backend && backend == std::string_view("fragment"));
}

/// Lengths with each of the cases. 16,390 ends in a small page if textures are small. 70,001 has more strips than one
/// work group scans, and to save time takes only the first case.
template <class Case> std::vector<std::pair<int, Case>> with_lengths(const std::vector<Case>& cases) {
    std::vector<int> sizes{545, 16'390};
    if (std::getenv("TEXELATE_TEST_FULL")) sizes.insert(sizes.end(), {512, 70'001, 3'000'001});
    std::vector<std::pair<int, Case>> all{{70'001, cases[0]}};
    for (int size : sizes)
        for (const Case& each : cases) all.emplace_back(size, each);
    return all;
}

} // namespace

TEST_CASE("scans by strips" * unless_fragment()) {
    for (const auto& [size, longest] : with_lengths<int>({INT32_MAX, 17, 32, 33, 250, 5001})) {
        const int length = std::min(size, longest), count = size / length * length;
        INFO(count, " elements in rows of ", length);
        const std::vector<float> values = uniform(count, 1);
        std::vector<double> sums(values.begin(), values.end());
        for (int i = 0; i < count; ++i) sums[i] += i % length > 0 ? sums[i - 1] : 0;
        check_close(tx::cumsum(eager_gpu().upload(values, {size / length, length}), 1), sums, 2e-7);
        if (length < size) continue;

        std::vector<unsigned> maps = affine_maps(size);
        const auto scanned = tx::inclusive_scan(eager_gpu().upload(maps), then);
        CHECK((tx::explain(scanned).find("scan/walk") != std::string::npos) ==
              (eager_gpu().backend() == tx::Backend::compute));
        std::partial_sum(maps.begin(), maps.end(), maps.begin(), then);
        check_close(scanned, maps);
    }
    // The second strip's total overflows, although no running total does. An infinity stays in its row.
    std::vector<float> huge(1200);
    huge[3] = -3e38f, huge[40] = huge[41] = 3e38f, huge[590] = inf;
    std::vector<double> sums(huge.begin(), huge.end());
    for (auto row : {sums.begin(), sums.begin() + 600}) std::partial_sum(row, row + 600, row);
    check_close(tx::cumsum(eager_gpu().upload(huge, {2, 600}), 1), sums, 1e-6);
}

TEST_CASE("selections by strips" * unless_fragment()) {
    for (const auto& [size, share] : with_lengths<float>({0.5f, 0, 0.0003f, 0.03f, 0.97f, 1})) {
        const std::string trial = tx::concat("length ", size, ", keeping ", share);
        INFO(trial);
        const std::vector<float> values = uniform(size, size);
        std::vector<float> kept;
        std::vector<int> positions;
        for (int i = 0; i < size; ++i)
            if (values[i] < share) kept.push_back(values[i]), positions.push_back(i);
        const auto x = eager_gpu().upload(values);
        check_close(tx::Array<float>(tx::dynamic::compress(x, x < share)), kept);
        check_close(tx::flatnonzero(x < share), positions);
    }
}

TEST_CASE("reduce_by_key by strips" * unless_fragment()) {
    const auto same = [](auto a, auto b) { return a >> 1 == b >> 1; };
    using Span = std::pair<int, int>;
    for (const auto& [size, runs] :
         with_lengths<Span>({{1, 300}, {1, 1}, {1, 4}, {32, 32}, {1, 9000}, {1 << 30, 1 << 30}})) {
        const std::string trial = tx::concat("length ", size, ", runs of ", runs.first, " to ", runs.second);
        INFO(trial);
        const std::vector<unsigned> maps = affine_maps(size);
        const std::vector<float> values = uniform(size, 2);
        std::mt19937 random(size);
        std::vector<int> keys, firsts;
        std::vector<unsigned> composed;
        std::vector<double> sums;
        for (int i = 0, left = 0; i < size; ++i, --left) {
            if (left == 0) {
                left = runs.first + static_cast<int>(random() % (runs.second - runs.first + 1));
                firsts.push_back(2 * static_cast<int>(firsts.size()) + i % 2);
                composed.push_back(0x10000u), sums.push_back(0);
            }
            keys.push_back(firsts.back() / 2 * 2 + i % 2);
            composed.back() = then(composed.back(), maps[i]), sums.back() += values[i];
        }
        const auto labels = eager_gpu().upload(keys);
        const auto result = tx::reduce_by_key(labels, eager_gpu().upload(maps), same, then);
        check_close(result.first, firsts);
        check_close(result.second, composed);
        check_close(tx::reduce_by_key(labels, eager_gpu().upload(values), same).second, sums, 3e-7);
    }
    // With small textures, the first run spans three pages.
    const auto k = tx::arange(eager_gpu(), 33'001);
    check_close(tx::reduce_by_key((tx::floor_divide(k, 33'000) * 2).evaluate(), (k * 0.5f).evaluate(), same).second,
                {32'999 * 8250.0, 16'500.0}, 2e-7);
    // Each half of this product is out of range.
    const auto i = tx::arange(eager_gpu(), 1024);
    check_close(tx::reduce_by_key(i * 0, tx::where(i < 512, 1024.0f, 1 / 1024.0f), tx::equal_to, tx::multiplies).second,
                {1});
    if (!std::getenv("TEXELATE_TEST_FULL")) return;
    const auto flags = tx::reduce_by_key(k == 33'000, k % 33'000 == 7, tx::equal_to, tx::logical_or);
    check_close(flags.first.astype<int>(), {0, 1});
    check_close(flags.second.astype<int>(), {1, 0});
}

} // namespace test
