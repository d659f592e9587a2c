#include <texelate/array/internal.hpp>

namespace tx::detail {

graph::NodePtr trace(const dynamic::Binary& function, DType arguments, DType result) {
    auto parameter = [&](int number) {
        return AnyArray(nullptr, graph::make(graph::Parameter{number}, arguments, {}));
    };
    const AnyArray traced = function(parameter(0), parameter(1));
    if (traced.engine() || traced.size() != 1)
        throw ArgumentError("an operator or comparator can capture numbers but not arrays; capture x.item() instead");
    return dynamic::astype(traced, result).node();
}

bool is_call(const graph::NodePtr& traced, std::string_view name) {
    const auto* call = traced->as<graph::Call>();
    return call && !call->snippet && call->name == name && traced->inputs[0] != traced->inputs[1] &&
           traced->inputs[0]->as<graph::Parameter>() && traced->inputs[1]->as<graph::Parameter>();
}

} // namespace tx::detail
