#include <texelate/array/internal.hpp>

#include <cmath>

namespace tx::dynamic {
namespace {

/// A value as its nearest float and what that lacks.
struct Parts {
    Array<float> rounded;
    Array<float> rest;

    Parts operator-() const { return {-rounded, -rest}; }
};

Array<float> float_constant(double value) { return Array<float>(scalar(value, DType::float32)); }

Parts parts_of(const AnyArray& x) {
    return {Array<float>(astype(x, DType::float32)),
            detail::is_integer(x.dtype()) ? detail::rounding_of(x) : float_constant(0)};
}

Parts parts_of(double number) {
    const auto rounded = static_cast<float>(number);
    return {float_constant(number), float_constant(std::isfinite(rounded) ? number - rounded : 0)};
}

/// Whether rounding an integer operand could change every digit of the result, and not only the last.
bool needs_exact_integers(const graph::Operation& operation, bool integer_first) {
    return operation.rule == graph::Rule::compare || operation.name == "add" || operation.name == "subtract" ||
           (integer_first && operation.file == "remainder");
}

/// Such an operation of an integer and a float.
AnyArray apply_exactly(const graph::Operation& operation, const Parts& a, const Parts& b) {
    if (operation.file == "remainder") {
        const Array<float> left_over = a.rounded % b.rounded + a.rest;
        const AnyArray rough = apply(operation.name, {a.rounded, b.rounded});
        const AnyArray fine = apply(operation.name, {left_over, b.rounded});
        return where(a.rest == 0, rough, operation.name == "remainder" ? fine : apply("add", {rough, fine}));
    }
    const Parts term = operation.name == "add" ? b : -b;
    const AnyArray total =
        detail::broadcast_call(operation.name, {"add_parts", "mixed"}, DType::float32,
                               {a.rounded, a.rest, term.rounded, term.rest}, std::vector(4, DType::float32));
    return operation.rule == graph::Rule::compare ? apply(operation.name, {total, float_constant(0)}) : total;
}

} // namespace

AnyArray scalar(double value, DType dtype) {
    const double lowest = dtype == DType::int32 ? INT32_MIN : 0;
    const double highest = dtype == DType::int32 ? INT32_MAX : UINT32_MAX;
    if ((dtype == DType::int32 || dtype == DType::uint32) &&
        !(value >= lowest && value <= highest && value == std::trunc(value)))
        throw ArgumentError(concat("the value ", value, " does not fit in ", dtype));
    return {nullptr, graph::constant(value, dtype)};
}

AnyArray astype(const AnyArray& x, DType dtype) {
    if (x.dtype() == dtype) return x;
    constexpr std::string_view names[] = {"to_bool", "to_int", "to_uint", "to_float"};
    return detail::beside(x, graph::call(names[static_cast<int>(dtype)], "select", dtype, {x.node()}));
}

AnyArray apply(std::string_view name, const std::vector<AnyArray>& operands) {
    const graph::Operation& operation = graph::operation(name);
    if (std::ssize(operands) != operation.arity)
        throw ArgumentError(concat(name, ": takes ", operation.arity, " arguments, not ", operands.size()));
    const bool converts = operation.rule == graph::Rule::floating || operation.rule == graph::Rule::logical;
    const DType common = converts ? DType::float32 : detail::common_type(name, operands);
    if (!graph::accepts(operation.rule, common)) throw TypeError(concat(name, ": is not defined for ", common));
    if (operation.arity == 2 && common == DType::float32) {
        const bool integer_first = detail::is_integer(operands[0].dtype());
        if ((integer_first || detail::is_integer(operands[1].dtype())) &&
            needs_exact_integers(operation, integer_first))
            return apply_exactly(operation, parts_of(operands[0]), parts_of(operands[1]));
    }
    return detail::broadcast_call(name, {operation.name, operation.file}, graph::result_type(operation.rule, common),
                                  operands,
                                  std::vector<DType>(operands.size(), graph::operand_type(operation.rule, common)));
}

AnyArray apply_with_number(std::string_view name, const AnyArray& x, double number, bool number_first) {
    if (name == "pow" && number == 2 && !number_first && x.dtype() == DType::float32) return apply("square", {x});
    const graph::Operation& operation = graph::operation(name);
    if (!detail::is_integer(x.dtype()) || !needs_exact_integers(operation, !number_first)) {
        const AnyArray rounded = scalar(number, graph::operand_type(operation.rule, DType::float32));
        return number_first ? apply(name, {rounded, x}) : apply(name, {x, rounded});
    }
    // Integers compare alike with every number between two of them, and two floats hold the midpoint exactly.
    if (operation.rule == graph::Rule::compare && number != std::floor(number)) number = std::floor(number) + 0.5;
    return number_first ? apply_exactly(operation, parts_of(number), parts_of(x))
                        : apply_exactly(operation, parts_of(x), parts_of(number));
}

AnyArray where(const AnyArray& condition, const AnyArray& a, const AnyArray& b) {
    const DType common = detail::common_type("where", {a, b});
    return detail::broadcast_call("where", {"where", "select"}, common, {condition, a, b},
                                  {DType::boolean, common, common});
}

} // namespace tx::dynamic

tx::AnyArray tx::detail::broadcast_call(std::string_view operation, graph::Call call, DType result,
                                        const std::vector<AnyArray>& operands, const std::vector<DType>& types) {
    auto engine = detail::common_engine(operation, operands);
    Shape shape = operands[0].shape();
    for (const AnyArray& x : operands)
        if (x.shape() != shape) shape = broadcast_shapes(operation, shape, x.shape());
    plan::Nodes inputs;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const AnyArray x = dynamic::astype({engine, operands[i].node()}, types[i]);
        inputs.push_back(x.node()->as<graph::Constant>() ? x.node() : dynamic::broadcast_to(x, shape).node());
    }
    return paced({std::move(engine), graph::make(std::move(call), result, std::move(shape), std::move(inputs))});
}

tx::Array<float> tx::detail::rounding_of(const AnyArray& integers) {
    return {integers.engine(), graph::call("rounding_of", "mixed", DType::float32, {integers.node()})};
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
