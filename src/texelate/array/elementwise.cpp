#include <texelate/array/internal.hpp>

#include <cmath>

namespace tx::dynamic {

AnyArray scalar(double value, DType dtype) {
    const double lowest = dtype == DType::int32 ? INT32_MIN : 0;
    const double highest = dtype == DType::int32 ? INT32_MAX : UINT32_MAX;
    if ((dtype == DType::int32 || dtype == DType::uint32) &&
        !(value >= lowest && value <= highest && value == std::trunc(value)))
        throw ArgumentError(concat("the value ", value, " does not fit in ", dtype));
    return {nullptr, expr::constant(value, dtype)};
}

AnyArray astype(const AnyArray& x, DType dtype) {
    if (x.dtype() == dtype) return x;
    constexpr std::string_view names[] = {"to_bool", "to_int", "to_uint", "to_float"};
    return detail::beside(x, expr::call(names[static_cast<int>(dtype)], "select", dtype, {x.node()}));
}

AnyArray apply(std::string_view name, const std::vector<AnyArray>& operands) {
    const expr::Operation& operation = expr::operation(name);
    if (std::ssize(operands) != operation.arity)
        throw ArgumentError(concat(name, ": takes ", operation.arity, " arguments, not ", operands.size()));
    const bool converts = operation.rule == expr::Rule::floating || operation.rule == expr::Rule::logical;
    const DType common = converts ? DType::float32 : detail::common_type(name, operands);
    if (!expr::accepts(operation.rule, common)) throw TypeError(concat(name, ": is not defined for ", common));
    return detail::broadcast_call(name, {operation.name, operation.file}, expr::result_type(operation.rule, common),
                                  operands,
                                  std::vector<DType>(operands.size(), expr::operand_type(operation.rule, common)));
}

AnyArray where(const AnyArray& condition, const AnyArray& a, const AnyArray& b) {
    const DType common = detail::common_type("where", {a, b});
    return detail::broadcast_call("where", {"where", "select"}, common, {condition, a, b},
                                  {DType::boolean, common, common});
}

} // namespace tx::dynamic

tx::AnyArray tx::detail::broadcast_call(std::string_view operation, expr::Call call, DType result,
                                        const std::vector<AnyArray>& operands, const std::vector<DType>& types) {
    auto engine = detail::common_engine(operation, operands);
    Shape shape = operands[0].shape();
    for (const AnyArray& x : operands)
        if (x.shape() != shape) shape = broadcast_shapes(operation, shape, x.shape());
    plan::Nodes inputs;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const AnyArray x = dynamic::astype({engine, operands[i].node()}, types[i]);
        inputs.push_back(x.node()->as<expr::Constant>() ? x.node() : dynamic::broadcast_to(x, shape).node());
    }
    return {std::move(engine), expr::make(std::move(call), result, std::move(shape), std::move(inputs))};
}

tx::DType tx::detail::common_type(std::string_view operation, const std::vector<AnyArray>& operands) {
    DType common = DType::boolean;
    bool is_signed = false;
    for (const AnyArray& x : operands) {
        common = promote(common, x.dtype());
        is_signed = is_signed || x.dtype() == DType::int32;
    }
    if (common == DType::uint32 && is_signed)
        throw TypeError(concat(operation, ": int32 and uint32 have no common type; convert one with astype"));
    return common;
}
