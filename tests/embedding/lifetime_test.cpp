// Misplaced arrays and contexts work or throw a typed error; they never crash or hang.
#include "host.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <future>

namespace {

/// Whether a short computation on values that depend on `seed` comes out right.
bool computes(const tx::Context& gpu, int seed) {
    const auto value = static_cast<float>(seed);
    return (gpu.upload({value, 1.0f, 2.0f}) * 2).to_vector() == std::vector{2 * value, 2.0f, 4.0f};
}

template <class F> void on_threads(int count, const F& work) {
    std::vector<std::future<bool>> results;
    results.reserve(count);
    for (int i = 0; i < count; ++i) results.push_back(std::async(std::launch::async, work, i));
    for (auto& result : results) CHECK(result.get());
}

} // namespace

TEST_CASE("an array outlives its context's handle") {
    const tx::Array<float> x = tx::Context::headless(test::options()).upload({1.0f, 2.0f}) * 2;
    test::check_close(x, {2, 4});
}

TEST_CASE("arrays of two contexts do not mix") {
    const tx::Array<float> a = test::gpu().upload({1.0f, 2.0f});
    const tx::Array<float> b = tx::Context::headless(test::options()).upload({3.0f, 4.0f});
    const std::string words = "different contexts";
    test::check_throws<tx::ContextError>([&] { a + b; }, words);
    test::check_throws<tx::ContextError>([&] { tx::concatenate({a, b}); }, words);
    test::check_throws<tx::ContextError>([&] { tx::evaluate(a, b); }, words);
    test::check_throws<tx::ContextError>([&] { tx::take(a, tx::arange(b.context(), 2)); }, words);
    test::check_close(b, {3, 4});
}

TEST_CASE("one context can be used within another's scope") {
    const tx::Context other = tx::Context::headless(test::options());
    const tx::Array<float> a = test::gpu().upload({1.0f, 2.0f});
    const auto outer = test::gpu().scope();
    test::check_close(other.upload({3.0f, 4.0f}), {3, 4});
    test::check_close(a, {1, 2});
    {
        const auto inner = other.scope();
        test::check_throws<tx::ContextError>([&] { a.to_vector(); }, "another context's scope");
    }
    test::check_close(a, {1, 2});
}

TEST_CASE("an owned context leaves the host's current") {
    const test::Host host;
    const test::Snapshot before = test::snapshot();
    CHECK(computes(test::gpu(), 3));
    CHECK(host.is_current());
    test::check_unchanged(before);
}

TEST_CASE("an adopted context is used only where it is current") {
    std::optional<test::Host> host(std::in_place);
    const tx::Context gpu = host->adopt();
    tx::Array<float> x = gpu.upload({1.0f, 2.0f});
    auto check_refused = [&] { test::check_throws<tx::ContextError>([&] { x.to_vector(); }, "not current"); };

    auto elsewhere = std::async(std::launch::async, [copy = gpu.upload({3.0f})] { copy.to_vector(); });
    test::check_throws<tx::ContextError>([&] { elsewhere.get(); }, "thread that adopted it");

    host->release();
    check_refused();
    test::check_throws<tx::ContextError>([&] { test::Host::adopt(); }, "no OpenGL context is current");

    // A context that shares objects with ours is still another one, even if it has objects of the same names.
    for (const test::Host* shared : {static_cast<test::Host*>(nullptr), &*host}) {
        const test::Host other(test::Profile::core, shared);
        const tx::Context twin = other.adopt();
        const test::Snapshot before = test::snapshot();
        check_refused();
        test::check_unchanged(before);
    }

    host->make_current();
    test::check_close(x, {1, 2});
    host.reset();
    check_refused();
}

TEST_CASE("an adopted context that ends late deletes nothing of its successor's") {
    std::optional<test::Host> first(std::in_place);
    std::optional<tx::Array<float>> stale = first->adopt().upload({1.0f, 2.0f});
    first.reset();
    const test::Host second;
    const tx::Array<float> x = second.adopt().upload({3.0f, 4.0f});
    stale.reset();
    test::check_close(x, {3, 4});
}

TEST_CASE("a forked child gets an error, and its parent carries on") {
    std::optional<tx::Array<float>> x = tx::Context::headless(test::options()).upload({1.0f, 2.0f});
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        auto refused = [](const auto& call) {
            try {
                call();
            } catch (const tx::ContextError& error) {
                return std::string_view(error.what()).find("forked") != std::string_view::npos;
            }
            return false;
        };
        const bool good = refused([&] { x->to_vector(); }) && refused([] { tx::Context::headless(); }) &&
                          refused([] { tx::devices(); });
        x.reset();
        _exit(good ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
    test::check_close(*x, {1, 2});
}

TEST_CASE("each thread can have a context") {
    on_threads(3, [](int thread) {
        const tx::Context gpu = tx::Context::headless(test::options());
        return computes(gpu, thread) && computes(gpu, 10 + thread);
    });
}

TEST_CASE("threads can share an owned context, and its pending arrays") {
    const tx::Context& gpu = test::gpu();
    const tx::Array<float> shared = gpu.upload({1.0f, 2.0f, 3.0f}) * 2;
    on_threads(6, [&](int thread) {
        bool good = true;
        for (int i = 0; i < 20; ++i)
            good = good && (shared * 2).to_vector() == std::vector{4.0f, 8.0f, 12.0f} &&
                   computes(gpu, 100 * thread + i) && shared.to_vector() == std::vector{2.0f, 4.0f, 6.0f};
        return good;
    });
}
