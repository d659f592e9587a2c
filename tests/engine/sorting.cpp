// The radix sort, the merge sort without indices, and the selection of the top k, bit for bit against std::stable_sort.
#include "reference.hpp"

#include <bit>

using namespace test;

namespace {

/// A context in which a few hundred keys already count as many.
const tx::Context& eager() {
    static const tx::Context context = [] {
        tx::Limits limits = options().limits;
        limits.large_work = 1 << 22;
        return limited(limits);
    }();
    return context;
}

/// Keys of any bits, of which one in four is a tie or an extreme. Floats are never subnormal.
template <class T> std::vector<T> awkward_keys(std::int64_t count) {
    constexpr std::uint32_t special[] = {0,          0x80000000, 0x7fc00000, 0xffc00001,
                                         0x7f800000, 0xff800000, 0x7fffffff, 0xffffffff};
    std::mt19937 random(static_cast<unsigned>(count));
    std::vector<T> keys(count);
    for (T& key : keys) {
        auto bits = static_cast<std::uint32_t>(random());
        if ((bits & 0x7f800000) == 0 || (bits & 0x7f800000) == 0x7f800000 || random() % 4 == 0)
            bits = special[random() % 8];
        key = std::bit_cast<T>(bits);
    }
    return keys;
}

template <class T> struct Case {
    Case(std::vector<T> values, const tx::Shape& shape, bool reversed)
        : keys(std::move(values)), x(eager().upload(keys, shape)), length(shape[-1]), descending(reversed),
          order(keys.size()) {
        const auto below = [](T a, T b) { return a < b || (std::isnan(b) && !std::isnan(a)); };
        for (std::int64_t first = 0; first < shape.size(); first += length) {
            const T* row = &keys[first];
            int* columns = &order[first];
            std::iota(columns, columns + length, 0);
            std::stable_sort(columns, columns + length,
                             [&](int a, int b) { return descending ? below(row[b], row[a]) : below(row[a], row[b]); });
        }
    }

    /// Checks the first k of each row.
    void check(const tx::Ranked<tx::AnyArray>& result, std::int64_t k, bool indices) const {
        INFO("shape ", to_text(x.shape()), ", k ", k, ", descending ", descending);
        std::vector<int> columns, wanted, bits;
        for (std::int64_t first = 0; first < x.size(); first += length) {
            for (std::int64_t i = first; i < first + k; ++i) {
                columns.push_back(order[i]);
                wanted.push_back(std::bit_cast<int>(keys[first + order[i]]));
            }
        }
        CHECK(result.values.shape() == x.shape().with(x.rank() - 1, k));
        for (const T value : tx::Array<T>(result.values).to_vector()) bits.push_back(std::bit_cast<int>(value));
        check_close(bits, wanted);
        if (indices) check_close(result.indices, columns);
    }

    /// `radix` is the radix sort's kernel for this shape, if its rows fit a page.
    void check_sort(bool indices, const std::string& radix, std::optional<tx::Range> range = {}) const {
        const auto sorted = tx::dynamic::sort(x, {}, {indices, descending, range});
        const tx::Context& on = eager();
        if (length <= on.limits().page_elements())
            CHECK(runs(sorted.values, on.backend() == tx::Backend::compute ? radix : "sort/merge.glsl"));
        check(sorted, length, indices);
    }

    void check_top(std::int64_t k, bool selects) const {
        const auto best = tx::dynamic::top_k(x, k, descending);
        CHECK(runs(best.values, "sort/block_keys") == selects);
        check(best, k, true);
    }

    static bool runs(const tx::AnyArray& result, const std::string& kernel) {
        return tx::explain(result).find(kernel) != std::string::npos;
    }

    std::vector<T> keys;
    tx::Array<T> x;
    std::int64_t length;
    bool descending;
    std::vector<int> order;
};

template <class T> Case<T> awkward(const tx::Shape& shape, bool descending) {
    return {awkward_keys<T>(shape.size()), shape, descending};
}

} // namespace

TEST_CASE("rows that one work group sorts") {
    bool descending = false;
    for (const tx::Shape& shape : {tx::Shape{301, 9}, {301, 16}, {150, 17}, {41, 210}, {4, 1365}, {2501}, {3, 6143}})
        awkward<float>(shape, descending = !descending).check_sort(true, "sort/radix_rows");
    awkward<unsigned>({7, 403}, true).check_sort(false, "sort/radix_rows");
}

TEST_CASE("rows of many tiles") {
    awkward<float>({8193}, false).check_sort(true, "sort/radix_scatter");
    awkward<float>({3, 12'287}, true).check_sort(true, "sort/radix_scatter");
    awkward<int>({12'288}, true).check_sort(false, "sort/radix_scatter");
    // So many tiles that several threads add up their counts, or else pages that are sorted by halves and merged.
    awkward<float>({70'001}, false).check_sort(true, "sort/radix_scatter");
}

TEST_CASE("keys of a known range take fewer digits") {
    const auto passes_within = [](const tx::Range& range, const tx::Shape& shape, bool descending) {
        std::vector<int> keys = awkward_keys<int>(shape.size());
        for (int& key : keys) key = static_cast<int>(range.first + static_cast<unsigned>(key) % range.count);
        keys[1] = static_cast<int>(range.first + range.count - 1), keys[2] = static_cast<int>(range.first);
        const Case<int> job(keys, shape, descending);
        const std::int64_t before = eager().counters().passes;
        const bool long_rows = shape[-1] > 8192;
        job.check_sort(!long_rows, long_rows ? "sort/radix_scatter" : "sort/radix_rows", range);
        return eager().counters().passes - before;
    };
    passes_within({5, 1}, {7, 100}, false);
    passes_within({-3, 17}, {7, 100}, true);
    const std::int64_t one_byte = passes_within({0, 256}, {9001}, false);
    CHECK(passes_within({-1, 257}, {9001}, true) - one_byte == (eager().backend() == tx::Backend::compute ? 3 : 0));
}

TEST_CASE("the top k are selected by blocks") {
    for (const bool largest : {true, false}) {
        const auto row = awkward<float>({40'003}, largest);
        for (const int k : {1, 100, 300}) row.check_top(k, true);
        awkward<float>({37, 401}, largest).check_top(25, true);
        awkward<int>({5, 2048}, largest).check_top(3, true);
    }
    awkward<float>({37, 401}, true).check_top(26, false);
    awkward<float>({37, 401}, true).check_top(0, false);
    awkward<float>({2, 20'001}, true).check_top(7, true);

    // The best lie together, in the short last block, or everywhere.
    std::vector<int> rising(5001);
    std::iota(rising.begin(), rising.end(), 0);
    for (const bool largest : {true, false}) {
        Case<int>(rising, {5001}, largest).check_top(40, true);
        Case<int>(std::vector(5001, largest ? INT32_MIN : INT32_MAX), {5001}, largest).check_top(40, true);
    }
}
