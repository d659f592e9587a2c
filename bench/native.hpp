// The C interface through which tools.py times C++ and CUDA code. A library includes this once and defines prepare().
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace bench {

/// The length of the runs of equal keys in reduce_by_key.
constexpr int run_length = 100;

/// Vectors of floats on the host. `b` is null if the job takes only one. The same address and size as in the last job
/// mean the same values.
struct Inputs {
    const float* a;
    const float* b;
    std::int64_t size;
};

/// One array of a result, on the host.
struct Part {
    template <class T>
    explicit Part(std::vector<T> values)
        : type((std::is_floating_point_v<T> ? "f" : "i") + std::to_string(sizeof(T))),
          size(static_cast<std::int64_t>(values.size() * sizeof(T))) {
        const auto owner = std::make_shared<std::vector<T>>(std::move(values));
        bytes = {owner, owner->data()};
    }

    /// numpy's name for the type.
    std::string type;
    std::int64_t size;
    std::shared_ptr<const void> bytes;
};

/// A job with its inputs in place and its storage allocated.
struct Job {
    /// Does the work, and waits for it.
    std::function<void()> run;
    /// Fetches what the last run made.
    std::function<std::vector<Part>()> result;
};

/// A job that brings one number to the host.
template <class F> Job to_host(F call) {
    const auto value = std::make_shared<decltype(call())>();
    return {[=] { *value = call(); }, [=] { return std::vector<Part>{Part(std::vector(1, *value))}; }};
}

/// Throws if the library has no such tool or job, and with the message "absent" if this machine cannot run the tool.
Job prepare(const std::string& tool, const std::string& name, const Inputs& inputs);

namespace detail {
static Job job;
static std::vector<Part> parts;

/// Returns null, or the message of what was thrown.
template <class F> const char* guarded(const F& call) {
    static std::string message;
    try {
        call();
        return nullptr;
    } catch (const std::exception& error) {
        message = error.what();
        return message.c_str();
    }
}
} // namespace detail
} // namespace bench

// A library holds one job at a time. Each function returns null, or an error's message.
// NOLINTBEGIN(misc-definitions-in-headers)
extern "C" {
const char* bench_prepare(const char* tool, const char* name, const float* a, const float* b, std::int64_t size) {
    return bench::detail::guarded([&] { bench::detail::job = bench::prepare(tool, name, {a, b, size}); });
}

const char* bench_run() { return bench::detail::guarded(bench::detail::job.run); }

const char* bench_fetch(int* parts) {
    return bench::detail::guarded([&] {
        bench::detail::parts = bench::detail::job.result();
        *parts = static_cast<int>(bench::detail::parts.size());
    });
}

const char* bench_part(int index, const char** type, const void** bytes, std::int64_t* count) {
    return bench::detail::guarded([&] {
        const bench::Part& part = bench::detail::parts.at(index);
        *type = part.type.c_str();
        *bytes = part.bytes.get();
        *count = part.size;
    });
}

const char* bench_release() {
    return bench::detail::guarded([] {
        bench::detail::job = {};
        bench::detail::parts.clear();
    });
}
}
// NOLINTEND(misc-definitions-in-headers)
