#include <texelate/graph/node.hpp>

#include <algorithm>

namespace tx::graph {

Node::Node(Action what, DType type, Shape lengths, std::vector<NodePtr> operands)
    : action(std::move(what)), dtype(type), shape(std::move(lengths)), size(shape.size()), inputs(std::move(operands)) {
    int below = 0;
    for (const NodePtr& input : inputs) below = std::max<int>(below, input->backlog);
    // Only what users chain in loops counts. Large arrays count for more, as a chain keeps its inputs in memory.
    const bool counts = as<Call>() || (as<LaunchPtr>() && (*as<LaunchPtr>())->body);
    backlog = below + (counts ? static_cast<int>(std::min<std::int64_t>(1 + (size >> 20), 8)) : 0);
}

// The outermost destructor on a thread releases the inputs of all the others, so a long chain needs no deep stack.
Node::~Node() {
    thread_local std::vector<NodePtr>* released = nullptr;
    if (released) {
        for (NodePtr& input : inputs) released->push_back(std::move(input));
        return;
    }
    released = &inputs;
    while (!inputs.empty()) {
        const NodePtr last = std::move(inputs.back());
        inputs.pop_back();
    }
    released = nullptr;
}

NodePtr make(Action action, DType dtype, Shape shape, std::vector<NodePtr> inputs) {
    return std::make_shared<Node>(std::move(action), dtype, std::move(shape), std::move(inputs));
}

NodePtr constant(Number value, DType dtype, Shape shape, bool stand_in) {
    static std::atomic<std::uint64_t> made = 0;
    return make(Constant{value.words(dtype), ++made, stand_in}, dtype, std::move(shape));
}

NodePtr positions(Shape shape, bool high) { return make(Position{high}, DType::uint32, std::move(shape)); }

NodePtr call(std::string_view name, std::string_view file, DType dtype, std::vector<NodePtr> inputs) {
    Shape shape = inputs.front()->shape;
    return make(Call{name, file}, dtype, std::move(shape), std::move(inputs));
}

Call joining(DType dtype) {
    constexpr std::string_view names[] = {"int64_of", "uint64_of", "float64_of", "complex64_of", "complex128_of"};
    return {names[static_cast<int>(dtype) - static_cast<int>(DType::int64)], {}};
}

NodePtr alias(const NodePtr& x, const Shape& shape) {
    if (x->shape == shape) return x;
    if (x->as<Constant>()) return make(x->action, x->dtype, shape);
    return make(Alias{}, x->dtype, shape, {x});
}

std::vector<NodePtr> outputs(const NodePtr& maker, const std::vector<DType>& dtypes,
                             const std::vector<std::int64_t>& sizes) {
    if (dtypes.size() == 1 && sizes.empty()) return {maker};
    std::vector<NodePtr> results;
    results.reserve(dtypes.size());
    Output output{0, kernel::planes_in(dtypes)};
    for (const DType dtype : dtypes) {
        results.push_back(make(output, dtype, sizes.empty() ? maker->shape : Shape{sizes[results.size()]}, {maker}));
        output.first += traits(dtype).planes;
    }
    return results;
}

std::vector<NodePtr> fold(kernel::Reducer reducer, std::vector<NodePtr> inputs, std::int64_t outer, std::int64_t inner,
                          const Shape& shape) {
    const Fold action{share(std::move(reducer)), outer, inputs[0]->size / (outer * inner), inner};
    return outputs(make(action, action.reducer->results[0], shape, std::move(inputs)), action.reducer->results);
}

} // namespace tx::graph
