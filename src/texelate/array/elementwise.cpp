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

/// What a comparison gives where its first operand is the lesser, or the greater.
AnyArray known_order(std::string_view name, bool first_is_less) {
    const bool holds = name == "not_equal_to" || name.starts_with(first_is_less ? "less" : "greater");
    return scalar(holds, DType::boolean);
}

/// Compares 64-bit integers, which come first unless `swapped`, with what float64 would round them to meet.
AnyArray compare_exactly(std::string_view name, const AnyArray& whole, const AnyArray& other, bool swapped) {
    const auto compare = [&](const AnyArray& a, const AnyArray& b) {
        return swapped ? apply(name, {b, a}) : apply(name, {a, b});
    };
    if (detail::is_integer(other.dtype())) // Then it is signed, and `whole` is not.
        return where(apply_with_number("less", other, 0, false), known_order(name, swapped),
                     compare(whole, astype(other, DType::uint64)));
    const Array<double> rounded(astype(whole, DType::float64)), y(astype(other, DType::float64));
    const AnyArray tie = where(y >= (detail::is_signed(whole.dtype()) ? 0x1p63 : 0x1p64), known_order(name, !swapped),
                               compare(whole, astype(y, whole.dtype())));
    return where(rounded == y, tie, compare(rounded, y));
}

/// An operation of an integer and another operand whose common type is real, and so could round the integer.
AnyArray apply_mixed(const graph::Operation& operation, const AnyArray& a, const AnyArray& b, DType common) {
    const auto wide_integer = [](const AnyArray& x) { return x.dtype() == DType::int64 || x.dtype() == DType::uint64; };
    const bool swapped = b.dtype() == DType::uint64 || !wide_integer(a);
    if (operation.rule == graph::Rule::compare && (wide_integer(a) || wide_integer(b)))
        return compare_exactly(operation.name, swapped ? b : a, swapped ? a : b, swapped);
    if (common == DType::float32 && !wide_integer(a) && !wide_integer(b))
        return apply_exactly(operation, parts_of(a), parts_of(b));
    const AnyArray result = apply(operation.name, {astype(a, DType::float64), astype(b, DType::float64)});
    return astype(result, graph::result_type(operation.rule, common));
}

} // namespace

AnyArray apply(std::string_view name, const std::vector<AnyArray>& operands) {
    const graph::Operation& operation = graph::operation(name);
    if (std::ssize(operands) != operation.arity)
        throw ArgumentError(concat(name, ": takes ", operation.arity, " arguments, not ", operands.size()));
    const AnyArray &first = operands.front(), &last = operands.back();
    const DType common = graph::common_type(operation.rule, first.dtype(), last.dtype());
    if (!graph::accepts(operation.rule, common))
        throw TypeError(concat(name, ": is not defined for ", first.dtype(),
                               first.dtype() == last.dtype() ? "" : concat(" and ", last.dtype())));
    if (operation.file == "parts" && !detail::is_complex(common))
        return name == "imag" ? detail::beside(first, graph::constant(0, common, first.shape())) : first;
    const bool integer_first = detail::is_integer(first.dtype());
    if (traits(common).kind == TypeKind::real && (integer_first || detail::is_integer(last.dtype())) &&
        needs_exact_integers(operation, integer_first))
        return apply_mixed(operation, first, last, common);
    return detail::broadcast_call(name, {operation.name, operation.file}, graph::result_type(operation.rule, common),
                                  operands,
                                  std::vector<DType>(operands.size(), graph::operand_type(operation.rule, common)));
}

AnyArray apply_with_number(std::string_view name, const AnyArray& x, Number number, bool number_first) {
    const graph::Operation& operation = graph::operation(name);
    const DType common = number_type(x.dtype(), number);
    if (name == "pow" && number.real() == 2 && number.imag() == 0 && !number_first && x.dtype() == common)
        return apply("square", {x});
    if (operation.rule == graph::Rule::compare && !number.fits(common)) {
        const AnyArray answer = known_order(name, (number.real() < 0) == number_first);
        return detail::beside(x, answer.node(), x.shape());
    }
    if (!detail::is_integer(x.dtype()) || common != DType::float32 || !needs_exact_integers(operation, !number_first)) {
        const AnyArray rounded = scalar(number, graph::operand_type(operation.rule, common));
        return number_first ? apply(name, {rounded, x}) : apply(name, {x, rounded});
    }
    // Integers compare alike with every number between two of them, and two floats hold the midpoint exactly.
    double value = number.real();
    if (operation.rule == graph::Rule::compare && value != std::floor(value)) value = std::floor(value) + 0.5;
    return number_first ? apply_exactly(operation, parts_of(value), parts_of(x))
                        : apply_exactly(operation, parts_of(x), parts_of(value));
}

AnyArray where(const AnyArray& condition, const AnyArray& a, const AnyArray& b) {
    const DType common = promote(a.dtype(), b.dtype());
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
