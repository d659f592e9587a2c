// The lazy graph. A node never changes its meaning: evaluation only swaps its inputs for its stored result.
#pragma once

#include <texelate/core/dtype.hpp>
#include <texelate/core/shape.hpp>
#include <texelate/expr/launch.hpp>

#include <memory>
#include <variant>

namespace tx::expr {

/// Elements that were uploaded.
struct Upload {};

/// One value everywhere. It reaches the shader as a uniform, so a new value needs no new program.
struct Constant {
    std::uint32_t bits;
};

/// The low or the high 32 bits of each element's flat position.
struct Position {
    bool high;
};

/// An argument of a traced operator or comparator.
struct Parameter {
    int number;
};

/// A texture of the host application, which is read afresh by every evaluation.
struct HostTexture {
    unsigned id;
    int width;
    int height;
    int channels;
};

/// An elementwise function: tx_NAME from shaders/math/FILE.glsl, or the last function of a snippet.
struct Call {
    std::string_view name;
    std::string_view file;
    std::shared_ptr<const Snippet> snippet{};
};

/// The input's elements in another shape.
struct Alias {};

/// The element at coordinates c is the input's element offset + sum(c * stride). A second input, when there is one,
/// holds indices, and adds index * pick.stride. Broadcasts, transposes, slices and take are all views.
struct View {
    struct Axis {
        std::int64_t length;
        std::int64_t stride;
    };
    std::vector<Axis> axes;
    std::int64_t offset = 0;
    Axis pick{0, 0};
    /// Whether some elements lie outside the input. Their values are unspecified, and a `where` must mask them.
    bool overhangs = false;
};

/// One page of the input.
struct PageOf {
    std::int64_t number;
};

/// A stored array whose pages are the inputs.
struct Pages {};

/// A reduction of the middle axis of the input, seen as (outer, length, inner). The planner turns it into launches
/// last of all, so that folds can share them.
struct Fold {
    std::shared_ptr<const Reducer> reducer;
    std::int64_t outer;
    std::int64_t length;
    std::int64_t inner;
};

/// One of the arrays that a launch or a fold makes.
struct Output {
    int number;
    int of;
};

using LaunchPtr = std::shared_ptr<const Launch>;
using Action = std::variant<Upload, Constant, Position, Parameter, HostTexture, Call, Alias, View, PageOf, Pages, Fold,
                            LaunchPtr, Output>;
using NodePtr = std::shared_ptr<Node>;

struct Node {
    Node(Action what, DType type, Shape lengths, std::vector<NodePtr> operands);
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    ~Node();

    /// The action, if it is of this kind.
    template <class Kind> const Kind* as() const { return std::get_if<Kind>(&action); }

    const Action action;
    const DType dtype;
    const Shape shape;
    const std::int64_t size;
    // Evaluation changes these two, so they are read only under the engine's lock.
    std::vector<NodePtr> inputs;
    std::vector<PagePtr> pages;
};

NodePtr make(Action action, DType dtype, Shape shape, std::vector<NodePtr> inputs = {});

/// A constant array; the value is converted to the type.
NodePtr constant(double value, DType dtype, Shape shape = {});

/// The flat positions 0 to size - 1 as uint32, or their high halves.
NodePtr positions(Shape shape, bool high = false);

/// A function from shaders/math applied to arrays of the first one's size. The others may be constants of any size.
NodePtr call(std::string_view name, std::string_view file, DType dtype, std::vector<NodePtr> inputs);

/// The same elements in another shape of the same size.
NodePtr alias(const NodePtr& x, const Shape& shape);

/// The arrays that a launch or a fold makes.
std::vector<NodePtr> outputs(const NodePtr& maker, const std::vector<DType>& dtypes);

/// The results of reducing the middle axis of x, seen as (outer, length, inner); length is at least 1.
std::vector<NodePtr> fold(Reducer reducer, const NodePtr& x, std::int64_t outer, std::int64_t inner,
                          const Shape& shape);

} // namespace tx::expr
