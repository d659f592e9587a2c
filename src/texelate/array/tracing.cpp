#include <texelate/array/internal.hpp>

namespace tx::detail {

expr::NodePtr trace(const dynamic::Binary& function, DType arguments, DType result) {
    auto parameter = [&](int number) { return AnyArray(nullptr, expr::make(expr::Parameter{number}, arguments, {})); };
    const AnyArray traced = function(parameter(0), parameter(1));
    if (traced.engine() || traced.size() != 1)
        throw ArgumentError("an operator or comparator can capture numbers but not arrays; capture x.item() instead");
    return dynamic::astype(traced, result).node();
}

expr::Reducer reducer_for(const dynamic::Binary& op, DType dtype) {
    expr::NodePtr body = trace(op, dtype, dtype);
    const auto* call = body->as<expr::Call>();
    const bool adds = call && call->name == "add" && dtype != DType::boolean && body->inputs[0] != body->inputs[1] &&
                      body->inputs[0]->as<expr::Parameter>() && body->inputs[1]->as<expr::Parameter>();
    return adds ? expr::reducers::sum(dtype) : expr::reducers::by_operator(dtype, std::move(body));
}

} // namespace tx::detail
