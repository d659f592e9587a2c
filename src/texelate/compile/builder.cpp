#include <texelate/compile/builder.hpp>

#include <texelate/compile/views.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>

namespace tx::plan {

LaunchBuilder& LaunchBuilder::fused(std::string name, NodePtr x, Access access) {
    launch.inputs.push_back({std::move(name), access, false});
    inputs_.push_back(std::move(x));
    return *this;
}

LaunchBuilder& LaunchBuilder::stored(std::string name, NodePtr x, Access access) {
    fused(std::move(name), std::move(x), access).launch.inputs.back().stored = true;
    return *this;
}

LaunchBuilder& LaunchBuilder::states(std::string_view name, const Items& items, Access access) {
    kernel::Launch::States entry{name, items.lift, access, {}};
    const auto first = std::ssize(inputs_);
    for (const NodePtr& array : items.arrays) {
        const auto number = std::find(inputs_.begin() + first, inputs_.end(), array) - inputs_.begin();
        if (number == std::ssize(inputs_)) fused(concat(name, '_', number - first, "_in"), array, access);
        entry.inputs.push_back(static_cast<int>(number));
    }
    launch.states.push_back(std::move(entry));
    return *this;
}

LaunchBuilder& LaunchBuilder::reduce(const Reducers& reducers, bool finishes) {
    launch.reducers = reducers;
    launch.finishes = finishes;
    for (const auto& reducer : reducers) {
        if (finishes) {
            launch.outputs.insert(launch.outputs.end(), reducer->results.begin(), reducer->results.end());
        } else {
            for (const kernel::Field& field : reducer->state) launch.outputs.push_back(field.dtype);
        }
    }
    return *this;
}

LaunchBuilder& LaunchBuilder::define(std::string text, bool when) {
    if (when) launch.defines.push_back(std::move(text));
    return *this;
}

LaunchBuilder& LaunchBuilder::typed(DType dtype) {
    return define(concat("T ", kernel::carried_name(dtype))).define(concat("T4 ", kernel::texel_name(dtype)));
}

LaunchBuilder& LaunchBuilder::uniform(std::string_view name, std::int64_t value) {
    launch.uniforms.emplace_back(name, static_cast<std::uint32_t>(value));
    return *this;
}

LaunchBuilder& LaunchBuilder::axis(std::string_view name, std::int64_t length) {
    launch.vectors.push_back({name, {view_axis({length, 0}, 0)}});
    return *this;
}

LaunchBuilder& LaunchBuilder::outputs(std::vector<DType> dtypes) {
    launch.outputs = std::move(dtypes);
    return *this;
}

Nodes LaunchBuilder::build() {
    const graph::LaunchPtr shared = kernel::share(std::move(launch));
    const NodePtr maker = graph::make(shared, shared->outputs[0], {size_}, std::move(inputs_));
    return graph::outputs(maker, shared->outputs, shared->sizes);
}

} // namespace tx::plan
