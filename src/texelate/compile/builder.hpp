// A builder for launches.
#pragma once

#include <texelate/compile/target.hpp>

#include <map>
#include <mutex>

namespace tx::plan {

using kernel::Access;
using Reducers = std::vector<kernel::Shared<kernel::Reducer>>;

/// What a fold reads: for each reducer the arrays of elements to lift, or else an array for each field of the states.
struct Items {
    Nodes arrays;
    bool lift = false;
};

class LaunchBuilder {
public:
    /// `shader` is a path under shaders/, and `size` the number of elements in each output.
    LaunchBuilder(std::string_view shader, std::int64_t size) : size_(size) { launch.file = shader; }

    /// An input whose expression fuses into the kernel.
    LaunchBuilder& fused(std::string name, NodePtr x, Access access);
    /// An input that is evaluated first.
    LaunchBuilder& stored(std::string name, NodePtr x, Access access);
    /// An input that the kernel reads as states.
    LaunchBuilder& states(std::string_view name, const Items& items, Access access);
    /// Makes the outputs the reducers' states, or their results.
    LaunchBuilder& reduce(const Reducers& reducers, bool finishes);
    LaunchBuilder& define(std::string text, bool when = true);
    /// Names a type T, and its vector T4.
    LaunchBuilder& typed(DType dtype);
    LaunchBuilder& uniform(std::string_view name, std::int64_t value);
    /// A length to divide by, for coordinate() in shaders/engine/index.glsl.
    LaunchBuilder& axis(std::string_view name, std::int64_t length);
    LaunchBuilder& outputs(std::vector<DType> dtypes);
    void resize(std::int64_t size) { size_ = size; }

    /// The lazy 1-D outputs. The builder is spent afterwards.
    Nodes build();

    kernel::Launch launch;

private:
    std::int64_t size_;
    Nodes inputs_;
};

/// What `make` gave for this target and key before, if that is still known. Building a launch and comparing it with a
/// remembered plan's take as long as a short pass runs. Each place that calls this has a memory of its own, for all
/// contexts.
template <std::size_t N, class Make>
auto remembered(const Target& target, const std::array<std::int64_t, N>& key, const Make& make) {
    static std::mutex turn;
    static std::map<std::array<std::int64_t, N>, std::pair<Target, decltype(make())>> known;
    const std::lock_guard lock(turn);
    if (const auto found = known.find(key); found != known.end() && found->second.first == target)
        return found->second.second;
    if (known.size() >= 256) known.clear();
    return known.insert_or_assign(key, std::pair(target, make())).first->second.second;
}

} // namespace tx::plan
