#include "reference.hpp"

#include <thread>

namespace test {

TEST_CASE("a scope destroyed on another thread makes other threads throw, until its own thread calls again") {
    const tx::Context context = limited({});
    const auto x = context.upload({1.0f, 2.0f});
    auto scope = std::make_unique<tx::Context::Scope>(context);
    std::thread([&] {
        scope.reset();
        check_throws<tx::ContextError>([&] { x.to_vector(); }, "left on another thread");
        check_throws<tx::ContextError>([&] { context.counters(); }, "left on another thread");
    }).join();
    check_equal(x, {1, 2});
    std::thread([&] { check_equal(x, {1, 2}); }).join();
}

} // namespace test
