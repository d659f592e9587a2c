// Uploads that run beside the work on earlier tiles.
#include "support/gpu.hpp"

#include <texelate/stream/tiles.hpp>

#include <numeric>

TEST_CASE("tiles that arrive during the work on earlier ones disturb none of it") {
    const tx::Context& gpu = test::gpu();
    constexpr int tiles = 9;
    // The larger size fills more than one staging buffer.
    for (const int size : {300'001, test::paged() ? 40'000 : 8'500'003}) {
        std::vector<float> tile(size);
        std::vector<tx::Array<float>> ends;
        tx::Array<float> last;
        // Nothing waits until the end, so a tile that was written too early, or read too early, would show.
        const auto work = [&] {
            if (!last.has_value()) return;
            const auto offsets = std::exchange(last, {}) - tx::arange<float>(gpu, size);
            ends.insert(ends.end(), {tx::min(offsets), tx::max(offsets)});
            tx::evaluate(ends.end()[-2], ends.back());
        };
        std::int64_t settled = 0;
        for (int i = 0; i < tiles; ++i) {
            if (i == 5) settled = gpu.counters().texture_bytes;
            std::iota(tile.begin(), tile.end(), i);
            last = tx::stream::upload_during(gpu, tile, {size}, work);
        }
        work();
        CHECK(gpu.counters().texture_bytes - settled < size); // A few textures take turns.
        REQUIRE(ends.size() == 2 * tiles);
        for (int i = 0; i < 2 * tiles; ++i) CHECK(ends[i].item() == i / 2);
    }
}

TEST_CASE("the work beside an upload may make large transfers of its own, or fail") {
    const tx::Context& gpu = test::gpu();
    const std::vector<float> tile = test::uniform(300'001, 1), other = test::uniform(300'001, 2);
    const auto upload = [&](const std::function<void()>& work) {
        return tx::stream::upload_during(gpu, tile, {tile.size()}, work);
    };
    for (int i = 0; i < 4; ++i) {
        CHECK(upload([&] { CHECK(gpu.upload(other).to_vector() == other); }).to_vector() == tile);
        CHECK(upload([&] { CHECK(upload([] {}).to_vector() == tile); }).to_vector() == tile);
        CHECK_THROWS_AS(upload([] { throw tx::Cancelled("stop"); }), tx::Cancelled);
    }
    int calls = 0;
    CHECK(tx::stream::upload_during(gpu, {}, {0}, [&] { ++calls; }).size() == 0);
    CHECK(calls == 1);
}
