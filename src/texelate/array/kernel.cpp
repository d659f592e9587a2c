#include <texelate/array/kernel.hpp>

#include <texelate/array/internal.hpp>
#include <texelate/compile/body.hpp>

namespace tx {
namespace {

constexpr std::string_view edge_names[] = {"clamp", "wrap", "zero", "mirror", "reflect"};

/// Checks an input against the source, and returns whether the source names it.
bool check_input(const kernel::Snippet& snippet, const KernelInput& input) {
    const auto refuse = [&](const auto&... why) { throw ArgumentError(concat(snippet.name, ": input '", why...)); };
    constexpr std::string_view letters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const std::string& name = input.name;
    if (name.empty() || name.find_first_not_of(letters) != std::string::npos || letters.find(name[0]) <= 10 ||
        name.ends_with('_') || name.find("__") != std::string::npos)
        refuse(name, "' needs a name of letters and digits, which single underscores may join");
    const Shape& shape = input.value.shape();
    bool named = false;
    for (const std::string_view suffix : {"", "_shape", "_at", "_vec2", "_vec3", "_vec4"}) {
        const std::string word = concat(name, suffix);
        if (!snippet.words.contains(word) || (shape.rank() == 0 && !suffix.empty())) continue;
        named = true;
        if (std::ranges::count(snippet.globals, word) + std::ranges::count(snippet.macros, word) > 0)
            refuse(name, "' cannot be passed, as the source declares ", word, " itself");
        if (!suffix.empty() && suffix != "_shape" && !kernel::has_vectors(input.value.dtype()))
            throw TypeError(concat(snippet.name, ": ", word, " is not defined for ", input.value.dtype()));
        if (suffix.starts_with("_vec") && snippet.words.contains(word + '(') && shape[-1] != suffix.back() - '0')
            throw ShapeError(concat(snippet.name, ": ", word, " needs a last axis of length ", suffix.back(), ", but ",
                                    name, " has shape ", shape));
    }
    return named;
}

std::vector<AnyArray> values_of(const std::vector<KernelInput>& inputs) {
    std::vector<AnyArray> values;
    for (const KernelInput& input : inputs) values.push_back(input.value);
    return values;
}

} // namespace

Edge parse_edge(std::string_view name) {
    const auto* found = std::ranges::find(edge_names, name);
    if (found == std::end(edge_names))
        throw ArgumentError(concat("edge must be clamp, wrap, zero, mirror or reflect, not '", name, "'"));
    return static_cast<Edge>(found - edge_names);
}

namespace dynamic {

Kernel::Kernel(std::string source, const KernelOptions& options)
    : snippet_(std::make_shared<const kernel::Snippet>(std::move(source), options.name)), edge_(options.edge),
      work_(options.work) {
    if (work_ < 1 || work_ > INT32_MAX)
        throw ArgumentError(concat(name(), ": work must be from 1 to ", INT32_MAX, ", not ", work_));
    const kernel::Signature* function = snippet_->function("kernel");
    if (!function) snippet_->fail(1, "expected a function named kernel, such as float kernel(int i) { return x(i); }");
    for (const std::string& type : function->parameters)
        if (type != "int")
            snippet_->fail(function->line, concat("kernel takes an int for each axis of its result, not '", type, "'"));
    snippet_->results(*function);
    if (snippet_->variable_line > 0)
        snippet_->fail(snippet_->variable_line, "a kernel's global variables must be const, as calls would share them");
}

const std::string& Kernel::name() const { return snippet_->name; }

bool Kernel::gives_tuple() const { return !snippet_->function("kernel")->outs.empty(); }

std::vector<AnyArray> Kernel::operator()(const Shape& shape, const std::vector<KernelInput>& inputs) const {
    const auto engine = detail::common_engine(name(), values_of(inputs));
    if (!engine) throw ArgumentError(concat(name(), ": no input is an array, so pass a Context before the shape"));
    return (*this)(Context(engine), shape, inputs);
}

std::vector<AnyArray> Kernel::operator()(const Context& gpu, const Shape& shape,
                                         const std::vector<KernelInput>& inputs) const {
    if (const auto engine = detail::common_engine(name(), values_of(inputs)); engine && engine != gpu.engine())
        throw ContextError(concat(name(), ": the arrays belong to another context"));
    if (const auto rank = std::ssize(snippet_->function("kernel")->parameters); rank != shape.rank())
        throw ShapeError(concat(name(), ": the function takes ", rank, rank == 1 ? " index" : " indices",
                                ", so it cannot fill shape ", shape));
    shape.size(); // Throws for a negative length.
    kernel::Body body{snippet_, edge_names[static_cast<int>(edge_)]};
    plan::Nodes arrays;
    std::vector<AnyArray> values = values_of(inputs);
    if (std::ranges::none_of(snippet_->results(*snippet_->function("kernel")), detail::has_doubles,
                             &kernel::ValueType::dtype))
        values = detail::in_arrays_precision(std::move(values));
    for (const KernelInput& input : inputs) {
        const AnyArray& value = values[arrays.size()];
        if (std::ranges::count(inputs, input.name, &KernelInput::name) > 1)
            throw ArgumentError(concat(name(), ": input '", input.name, "' is passed twice"));
        body.inputs.push_back({input.name, value.dtype(), value.rank(), check_input(*snippet_, input)});
        arrays.push_back(value.node());
    }
    std::vector<AnyArray> results;
    for (graph::NodePtr& node : plan::run_body(gpu.engine()->target(), std::move(body), arrays, shape, work_))
        results.push_back(detail::paced({gpu.engine(), std::move(node)}));
    return results;
}

} // namespace dynamic
} // namespace tx
