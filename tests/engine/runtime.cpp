// What the engine spends: passes, programs and memory; and how it meets faults.
#include "reference.hpp"

namespace test {

TEST_CASE("the back end is the one asked for, and the device is listed") {
    if (const char* asked = std::getenv("TEXELATE_BACKEND")) CHECK(to_text(gpu().backend()) == asked);
    CHECK(tx::devices().at(0).renderer == gpu().device().renderer);
    check_throws<tx::ArgumentError>([] { tx::Context::headless({.device = 99}); }, "no device 99");
}

TEST_CASE("norm(a - b * c) reads each input once and stores no full-size temporary") {
    const int size = 200'000;
    const auto a = gpu().upload(uniform(size, 1)), b = gpu().upload(uniform(size, 2)),
               c = gpu().upload(uniform(size, 3));
    const tx::Counters before = gpu().counters();
    const auto result = tx::norm(a - b * c);
    const std::string plan = tx::explain(result);
    CHECK(gpu().counters().passes == before.passes);
    const float fused = result.item();
    const tx::Counters after = gpu().counters();
    CHECK(after.bytes_read - before.bytes_read < 3.1 * 4 * size);
    CHECK(after.bytes_written - before.bytes_written < 0.1 * 4 * size);
    CHECK(plan.starts_with(std::to_string(after.passes - before.passes) + " pass"));
    CHECK(plan.find("tx_multiply(v") != std::string::npos);
    if (!paged()) CHECK(after.passes - before.passes == (gpu().backend() == tx::Backend::compute ? 1 : 3));
    CHECK(fused == tx::norm((a - (b * c).evaluate()).evaluate()).item());
}

TEST_CASE("reductions of one input share their passes") {
    const auto x = gpu().upload(uniform(10'000, 1));
    CHECK(passes_of([&] { tx::evaluate(tx::sum(x), tx::min(x), tx::max(x), tx::var(x)); }) ==
          passes_of([&] { tx::sum(x).evaluate(); }));
}

TEST_CASE("new values and lengths compile no new programs") {
    const tx::Context fresh = limited(options().limits);
    for (int length = 1; length <= 100; ++length) {
        const std::vector<float> x(length * 7, 2);
        check_close(length * fresh.upload(x) + 1, std::vector<float>(x.size(), 2.0f * length + 1));
    }
    CHECK(fresh.counters().programs_compiled == 1);
}

TEST_CASE("a chain of 10,000 operations needs no deep stack and no giant shader") {
    const auto start = gpu().upload({0.f, 1.f});
    auto x = start;
    const std::int64_t programs = gpu().counters().programs_compiled;
    CHECK(passes_of([&] {
              for (int i = 0; i < 10'000; ++i) x = x + 1;
              check_equal(x, {10'000, 10'001});
          }) == tx::ceil_div(10'000, gpu().limits().fused_operations + 1));
    CHECK(gpu().counters().programs_compiled - programs <= 2);
    for (int i = 0; i < 200'000; ++i) x = -x; // Dropping it unevaluated must not recurse either.

    auto many = start;
    for (int i = 0; i < 40; ++i) many = many + gpu().upload({1.f, 2.f}); // More inputs than there are samplers.
    check_equal(many, {40, 81});
}

TEST_CASE("the pool and the program cache stay within their limits") {
    tx::Limits limits = options().limits;
    limits.pool_bytes = 1 << 20;
    const tx::Context small = limited(limits);
    for (int side = 10; side < 1000; side += paged() ? 197 : 7) {
        CHECK(tx::sum(tx::ones(small, {side, side}).evaluate()).item() == static_cast<float>(side * side));
        small.synchronize();
        CHECK(small.counters().texture_bytes <= limits.pool_bytes);
    }
    const tx::Context forgetful = limited({.programs = 2});
    const auto x = forgetful.upload({3.f});
    for (int round = 0; round < 2; ++round) CHECK((x + x).item() + (x * x).item() + (-x).item() == 12);
    CHECK(forgetful.counters().programs_cached == 2);
}

TEST_CASE("100,000 mixed operations leave textures, programs and memory flat" * unless_sanitized()) {
    const tx::Context context = tx::Context::headless({.limits = options().limits});
    const auto scope = context.scope();
    auto x = context.upload(uniform(64, 1));
    tx::Counters warm;
    for (int round = 0; round < 2000; ++round) {
        auto y = x;
        for (int i = 0; i < 5; ++i)
            y = tx::where(y > 0.5, y - 0.25, tx::abs(y) * 1.5 + 0.01) * 0.9 + tx::minimum(x, 0.1) - 0.05;
        x.assign(y - tx::min(x) * 0.1);
        if (round == 10) warm = context.counters();
    }
    const tx::Counters end = context.counters();
    CHECK(tx::all(tx::isfinite(x)).item());
    CHECK(end.textures_created == warm.textures_created);
    CHECK(end.texture_bytes == warm.texture_bytes);
    CHECK(end.programs_compiled == warm.programs_compiled);
}

TEST_CASE("a result has the same bits whatever ran before") {
    const auto x = gpu().upload(uniform(50'001, 1, -1, 1));
    const float first = tx::norm(x, {.ord = 3}).item();
    for (int size : {50'001, 777, 49'999}) {
        tx::sum(gpu().upload(uniform(size, 2, -1e30f, 1e30f))).item();
        CHECK(tx::norm(x, {.ord = 3}).item() == first);
    }
    const auto shared = tx::sum(x);
    tx::evaluate(shared, tx::argmax(x));
    CHECK(shared.item() == tx::sum(x).item());
}

TEST_CASE("running out of memory trims the pool, retries, and leaves the context usable") {
    tx::Limits limits = options().limits;
    limits.memory_bytes = 1 << 20;
    const tx::Context context = limited(limits);
    const auto x = context.upload({1.f, 2.f});
    context.upload(uniform(200'000, 1));
    CHECK(context.counters().pooled_bytes >= 800'000);
    context.inject(tx::Fault::out_of_memory, 1);
    check_equal(x + 1, {2, 3});
    CHECK(context.counters().pooled_bytes < 1000);

    const auto pending = x + 2;
    context.inject(tx::Fault::out_of_memory, 2);
    check_throws<tx::OutOfMemoryError>([&] { pending.evaluate(); }, "the driver refused");
    check_equal(pending, {3, 4});
    check_throws<tx::OutOfMemoryError>([&] { context.upload(uniform(300'000, 1)); }, "limit of 1 MB");
    CHECK(context.upload(uniform(200'000, 1)).size() == 200'000);
    CHECK(context.counters().peak_texture_bytes <= limits.memory_bytes);
}

TEST_CASE("a pass too long for one draw is shared among several, with the same result") {
    tx::Limits limits = options().limits;
    limits.pass_work = 20'000;
    const tx::Context hurried = limited(limits);
    const Host host = random_host({1100, 64}, 1);
    const std::function<tx::Array<float>(const tx::Array<float>&)> jobs[] = {
        [](const auto& x) { return x + 1; }, [](const auto& x) { return tx::sum(x); },
        [](const auto& x) {
            return tx::pairwise(x, tx::slice(x, {{0, 140}}));
        }};
    for (const auto& job : jobs) {
        const tx::Counters before = hurried.counters();
        CHECK((job(upload(host, hurried)).to_vector() == job(upload(host)).to_vector()));
        // A page of the paged runs can be too small to share.
        if (!paged()) CHECK(hurried.counters().draws - before.draws > hurried.counters().passes - before.passes);
    }
}

TEST_CASE("the loops of searches count against the work of a draw, even within one row of texels") {
    tx::Limits limits = options().limits;
    limits.pass_work = 1 << 16;
    const tx::Context hurried = limited(limits);
    const Host keys = random_host({1000}, 1), samples = random_host({16, 8}, 2), nodes = random_host({256, 8}, 3);
    const auto draws_of = [&](const auto& job) {
        const std::int64_t before = hurried.counters().draws;
        CHECK((job(hurried).to_vector() == job(gpu()).to_vector()));
        return hurried.counters().draws - before;
    };
    // The compute back end cannot make a share smaller than a work group.
    const bool fragment = hurried.backend() == tx::Backend::fragment;
    const std::vector<float> sorted = tx::sort(upload(keys)).to_vector();
    const auto bisect = [&](const tx::Context& on) { return tx::searchsorted(on.upload(sorted), upload(keys, on)); };
    CHECK(draws_of(bisect) >= (fragment ? 1000 * 10 * 128 >> 16 : 8));
    CHECK(draws_of([&](const tx::Context& on) { return tx::argsort(upload(keys, on), std::less{}); }) >=
          8 * (fragment ? 8 : 4));
    const auto search = [&](const tx::Context& on) {
        return tx::nearest(upload(samples, on), upload(nodes, on)).index;
    };
    CHECK(draws_of(search) >= (fragment ? 16 : 1));
}

TEST_CASE("an array that could never be stored is refused before any work") {
    const auto huge = tx::random_uniform(gpu(), {1'000'000, 1'000'000}, 1);
    const auto row = tx::reshape(huge, {-1});
    CHECK(passes_of([&] {
              check_throws<tx::OutOfMemoryError>([&] { huge.evaluate(); }, "4 TB");
              check_throws<tx::OutOfMemoryError>([&] { huge.to_vector(); }, "4 TB");
              check_throws<tx::OutOfMemoryError>([&] { tx::evaluate(tx::ones(gpu(), {3}), huge + 1); }, "4 TB");
              check_throws<tx::LimitError>([&] { tx::sort(huge).evaluate(); }, "4 TB");
              check_throws<tx::LimitError>([&] { tx::inclusive_scan(row).evaluate(); }, "4 TB");
              check_throws<tx::LimitError>([&] { tx::transpose(huge).evaluate(); }, "4 TB");
              check_throws<tx::LimitError>([&] { tx::concatenate({row, row}).evaluate(); }, "8 TB");
              const auto column = tx::ones(gpu(), {1'000'000, 1});
              check_throws<tx::LimitError>([&] { tx::pairwise(column, column).evaluate(); }, "4 TB");
          }) == 0);
    check_equal(tx::slice(tx::ones(gpu(), {1'000'000, 1'000'000}), {{5, 6}, {7, 9}}), {1, 1});
}

TEST_CASE("a lost context is reported") {
    const tx::Context context = limited({});
    const auto x = context.upload({1.f});
    context.inject(tx::Fault::context_lost);
    check_throws<tx::ContextLostError>([&] { x.item(); }, "reset");
    check_throws<tx::ContextLostError>([&] { context.upload({1.f}); }, "lost");
    check_equal(gpu().upload({1.f}) + 1, {2});

    // After a reset no texture can be made, however much memory is free.
    const tx::Context full = tx::Context::headless();
    full.inject(tx::Fault::context_lost);
    full.inject(tx::Fault::out_of_memory, 2);
    check_throws<tx::ContextLostError>([&] { (tx::ones(full, {3}) + 1).evaluate(); }, "the making of a texture");
}

TEST_CASE("a single result is right however many others were made before it is read") {
    const auto x = gpu().upload({1.f, 2.f, 3.f, 4.f, 5.f});
    std::vector<tx::Array<float>> sums;
    for (int i = 0; i < 600; ++i) {
        sums.push_back(tx::sum(x * (i - 300.25f)).evaluate());
        if (i % 7 == 0) CHECK(sums.back().item() == 15 * (i - 300.25f));
    }
    for (int i = 0; i < 600; ++i) CHECK(sums[i].item() == 15 * (i - 300.25f));

    const auto least = tx::min(x), greatest = tx::max(x);
    const tx::Int64Array place = tx::argmax(x);
    tx::evaluate(least, greatest, place);
    CHECK(std::tuple(least.item(), greatest.item(), place.item()) == std::tuple(1.f, 5.f, std::int64_t{4}));
    auto changed = tx::sum(x, {.keepdims = true}).evaluate();
    changed.assign({{0, 1}}, gpu().upload({7.f}));
    CHECK(changed.item() == 7);
}

TEST_CASE("a long pass reads its pages as a short one does") {
    tx::Limits limits = options().limits;
    limits.large_work = 1 << 10; // On llvmpipe every draw then loads images.
    const tx::Context eager = limited(limits);
    const std::vector<float> values = {1.5f, -0.0f, inf, nan, -3e38f};
    const auto bits = [&](const tx::Context& context) {
        const auto x = context.upload(values);
        const auto chosen = context.upload({true, false, true, true, false});
        const auto wide = context.upload_as<std::int64_t>(std::vector<std::int64_t>{1LL << 40, -1, 2, 3, 4});
        const auto results = tx::where(chosen, x, (wide - context.upload({1, 2, 3, 4, 5})).astype<float>()).to_vector();
        return std::string(reinterpret_cast<const char*>(results.data()), sizeof(float) * results.size());
    };
    CHECK(bits(eager) == bits(gpu()));
}

} // namespace test
