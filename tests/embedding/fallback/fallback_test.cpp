// What happens on a machine whose EGL has no driver.
#include <doctest/doctest.h>
#include <texelate/array/reductions.hpp>

#include <future>

TEST_CASE("without EGL, a hidden window serves any thread") {
    const tx::Context gpu = tx::Context::headless({.debug = true});
    const tx::Array<float> x = gpu.upload({1.5f, -2.0f, 4.0f});
    CHECK((x * 2).to_vector() == std::vector{3.0f, -4.0f, 8.0f});
    CHECK(std::async(std::launch::async, [&] { return tx::sum(x).item(); }).get() == 3.5f);
    CHECK(tx::devices().size() == 1);
    CHECK(tx::max(x).item() == 4.0f);
}

TEST_CASE("with neither EGL nor a display, the error says what to install") {
    std::string message;
    try {
        tx::Context::headless();
    } catch (const tx::ContextError& error) {
        message = error.what();
    }
    CAPTURE(message);
    for (const char* words : {"EGL has no driver", "GLFW", "apt install libegl1"})
        CHECK(message.find(words) != std::string::npos);
    CHECK_THROWS_AS(tx::devices(), tx::ContextError);
}
