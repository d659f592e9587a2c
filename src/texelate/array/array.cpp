#include <texelate/array/internal.hpp>

namespace tx {
namespace {

runtime::Engine& engine_for(std::string_view operation, const std::vector<AnyArray>& arrays) {
    const auto engine = detail::common_engine(operation, arrays);
    if (!engine) throw ArgumentError(concat(operation, ": a scalar or a traced argument has no context to run in"));
    return *engine;
}

plan::Nodes nodes_of(const std::vector<AnyArray>& arrays) {
    plan::Nodes nodes;
    for (const AnyArray& x : arrays) nodes.push_back(x.node());
    return nodes;
}

} // namespace

AnyArray::AnyArray(const AnyArray&) = default;
AnyArray& AnyArray::operator=(const AnyArray&) = default;
AnyArray& AnyArray::operator=(AnyArray&&) noexcept = default;
AnyArray::~AnyArray() = default;

const std::shared_ptr<graph::Node>& AnyArray::node() const {
    if (!node_) throw ArgumentError("this array has no value: it was default-constructed or moved from");
    return node_;
}

DType AnyArray::dtype() const { return node()->dtype; }
const Shape& AnyArray::shape() const { return node()->shape; }
std::int64_t AnyArray::size() const { return node()->size; }
bool AnyArray::evaluated() const { return engine_ && engine_->evaluated(*node()); }

Context AnyArray::context() const {
    engine_for("context", {*this});
    return Context(engine_);
}

void AnyArray::read_bytes(void* out) const { engine_for("read", {*this}).download(node(), out); }

void detail::collect(std::vector<AnyArray>& list, const AnyArray& x) { list.push_back(x); }
void detail::collect(std::vector<AnyArray>& list, const Int64Array& x) { list.insert(list.end(), {x.low(), x.high()}); }

std::int64_t Int64Array::item() const {
    dynamic::expect_size("item", shape(), 1);
    return to_vector()[0];
}

std::vector<std::int64_t> Int64Array::to_vector() const {
    const std::vector<std::uint64_t> values = to_unsigned();
    for (const std::uint64_t value : values)
        if (unsigned_ && value > INT64_MAX)
            throw LimitError(concat("the unsigned result ", std::to_string(value),
                                    " does not fit in int64; read it with to_unsigned()"));
    return {values.begin(), values.end()};
}

std::vector<std::uint64_t> Int64Array::to_unsigned() const {
    const Context::Scope scope(low_.context());
    const std::vector<std::uint32_t> lows = low_.to_vector();
    std::vector<std::uint64_t> values(lows.begin(), lows.end());
    if (const auto* constant = high_.node()->as<graph::Constant>(); constant && constant->words[0] == 0) return values;
    const std::vector<std::uint32_t> highs = high_.to_vector();
    for (std::size_t i = 0; i < values.size(); ++i) values[i] |= std::uint64_t{highs[i]} << 32;
    return values;
}

AnyArray Int64Array::whole() const {
    const DType dtype = unsigned_ ? DType::uint64 : DType::int64;
    return detail::broadcast_call("whole", graph::joining(dtype), dtype, {low_, high_}, {DType::uint32, DType::uint32});
}

AnyArray Int64Array::astype(DType dtype) const {
    // float32 has a way of its own, as the whole library of 64-bit conversions would lengthen every mean's shader.
    if (dtype == DType::float32 && unsigned_) return high_ * 0x1p32f + low_.astype<float>();
    if (dtype == DType::float32)
        return detail::beside(low_, graph::call("wide_to_float", "select", dtype, {low_.node(), high_.node()}));
    if (dtype == DType::boolean) return low_ || high_;
    return dynamic::astype(detail::is_wide(dtype) ? whole() : AnyArray(low_), dtype);
}

namespace dynamic {

void evaluate(const std::vector<AnyArray>& arrays) {
    if (!arrays.empty()) engine_for("evaluate", arrays).evaluate(nodes_of(arrays));
}

void precompile(const std::vector<AnyArray>& arrays) { engine_for("precompile", arrays).precompile(nodes_of(arrays)); }

std::string explain(const std::vector<AnyArray>& arrays) {
    return engine_for("explain", arrays).explain(nodes_of(arrays), false);
}

std::string explain_shaders(const std::vector<AnyArray>& arrays) {
    return engine_for("explain", arrays).explain(nodes_of(arrays), true);
}

const AnyArray& expect(const AnyArray& x, DType dtype) {
    if (x.dtype() != dtype) throw TypeError(concat("expected an array of ", dtype, ", but it holds ", x.dtype()));
    return x;
}

void expect_size(std::string_view operation, const Shape& shape, std::int64_t count) {
    if (shape.size() != count)
        throw ShapeError(
            concat(operation, ": the array of shape ", shape, " has ", shape.size(), " elements, not ", count));
}

} // namespace dynamic

namespace detail {

std::shared_ptr<runtime::Engine> common_engine(std::string_view operation, const std::vector<AnyArray>& arrays) {
    std::shared_ptr<runtime::Engine> engine;
    for (const AnyArray& x : arrays) {
        x.node(); // Throws for an array with no value.
        if (engine && x.engine() && x.engine() != engine)
            throw ContextError(concat(operation, ": the arrays belong to different contexts"));
        if (!engine) engine = x.engine();
    }
    return engine;
}

AnyArray paced(AnyArray x) {
    constexpr int most_backlog = 256;
    if (x.engine() && x.node()->backlog > most_backlog) x.engine()->catch_up(x.node());
    return x;
}

const plan::Target& target_of(const AnyArray& x) {
    static const plan::Target for_scalars;
    return x.engine() ? x.engine()->target() : for_scalars;
}

void expect_same_shape(std::string_view operation, const AnyArray& a, const AnyArray& b) {
    if (a.shape() != b.shape())
        throw ShapeError(concat(operation, ": shapes ", a.shape(), " and ", b.shape(), " differ"));
}

void expect_int32_length(std::string_view operation, std::int64_t length) {
    if (length > INT32_MAX)
        throw LimitError(concat(operation, ": an axis of length ", length, " is too long for int32 positions"));
}

} // namespace detail
} // namespace tx
