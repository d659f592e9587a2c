#include <texelate/array/internal.hpp>

namespace tx::detail {

expr::NodePtr trace(const dynamic::Binary& function, DType arguments, DType result) {
    auto parameter = [&](int number) { return AnyArray(nullptr, expr::make(expr::Parameter{number}, arguments, {})); };
    const AnyArray traced = function(parameter(0), parameter(1));
    if (traced.engine() || traced.size() != 1)
        throw ArgumentError("an operator or comparator can capture numbers but not arrays; capture x.item() instead");
    return dynamic::astype(traced, result).node();
}

bool is_call(const expr::NodePtr& traced, std::string_view name) {
    const auto* call = traced->as<expr::Call>();
    return call && !call->snippet && call->name == name && traced->inputs[0] != traced->inputs[1] &&
           traced->inputs[0]->as<expr::Parameter>() && traced->inputs[1]->as<expr::Parameter>();
}

expr::Reducer reducer_for(const dynamic::Binary& op, DType dtype) {
    expr::NodePtr body = trace(op, dtype, dtype);
    if (is_call(body, "add") && dtype != DType::boolean) return expr::reducers::sum(dtype);
    if (is_call(body, "multiply") && dtype == DType::float32) return expr::reducers::product();
    return expr::reducers::by_operator(dtype, std::move(body));
}

} // namespace tx::detail
