// The lazy graph. A node never changes its meaning: evaluation only swaps its inputs for its stored result.
#pragma once

#include <texelate/core/number.hpp>
#include <texelate/core/shape.hpp>
#include <texelate/kernel/launch.hpp>

#include <atomic>
#include <variant>

namespace tx::graph {

/// Elements that were uploaded.
struct Upload {
    bool operator==(const Upload&) const = default;
};

/// One value everywhere. It reaches the shader as a uniform, so a new value needs no new program.
struct Constant {
    /// A word for each plane.
    kernel::Argument words;
    /// Tells it from every other number, so that a recorded plan can be given another in its place.
    std::uint64_t id;
    /// Whether it stands for an argument in the trace of a compiled function, and so has no value.
    bool stand_in = false;
    bool operator==(const Constant&) const = default;
};

/// The low or the high 32 bits of each element's flat position.
struct Position {
    bool high;
    bool operator==(const Position&) const = default;
};

/// An argument of a traced operator or comparator.
struct Parameter {
    int number;
    bool operator==(const Parameter&) const = default;
};

/// A texture of the host application, which is read afresh by every evaluation.
struct HostTexture {
    unsigned id;
    int width;
    int height;
    int channels;
    bool operator==(const HostTexture&) const = default;
};

/// An elementwise function: tx_NAME from shaders/math/FILE.glsl or its twin for a wide type, or the last function of a
/// snippet. With neither, the value stays as it is. A result of a narrow type is wrapped.
struct Call {
    std::string_view name;
    std::string_view file;
    kernel::Shared<kernel::Snippet> snippet{};
    bool operator==(const Call&) const = default;
};

/// The input's elements in another shape.
struct Alias {
    bool operator==(const Alias&) const = default;
};

/// The element at coordinates c is the input's element offset + sum(c * stride). A second input, when there is one,
/// holds indices, and adds index * pick.stride. Broadcasts, transposes, slices and take are all views.
struct View {
    struct Axis {
        std::int64_t length;
        std::int64_t stride;
        bool operator==(const Axis&) const = default;
    };
    std::vector<Axis> axes;
    std::int64_t offset = 0;
    Axis pick{0, 0};
    /// Whether some elements lie outside the input. Their values are unspecified, and a `where` must mask them.
    bool overhangs = false;
    bool operator==(const View&) const = default;
};

/// One page of the input.
struct PageOf {
    std::int64_t number;
    bool operator==(const PageOf&) const = default;
};

/// A stored array whose pages are the inputs.
struct Pages {
    bool operator==(const Pages&) const = default;
};

/// A reduction of the middle axis of the inputs, seen as (outer, length, inner). The planner turns it into launches
/// last of all, so that folds can share them.
struct Fold {
    kernel::Shared<kernel::Reducer> reducer;
    std::int64_t outer;
    std::int64_t length;
    std::int64_t inner;
    bool operator==(const Fold&) const = default;
};

/// One of several arrays that a launch or a fold makes: where its planes start, and how many they all have.
struct Output {
    int first;
    int of;
    bool operator==(const Output&) const = default;
};

using LaunchPtr = kernel::Shared<kernel::Launch>;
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
    /// For a wide type: the planes of the first page, then those of the second, and so on.
    std::vector<kernel::PagePtr> pages;
    /// Roughly the length of the longest chain of work below it that has not run.
    std::atomic<int> backlog = 0;
};

NodePtr make(Action action, DType dtype, Shape shape, std::vector<NodePtr> inputs = {});

/// A constant array; the value is converted to the type.
NodePtr constant(Number value, DType dtype, Shape shape = {}, bool stand_in = false);

/// The flat positions 0 to size - 1 as uint32, or their high halves.
NodePtr positions(Shape shape, bool high = false);

/// A function from shaders/math applied to arrays of the first one's size. The others may be constants of any size.
NodePtr call(std::string_view name, std::string_view file, DType dtype, std::vector<NodePtr> inputs);

/// The call that makes a wide value of the words in its planes.
Call joining(DType dtype);

/// The same elements in another shape of the same size.
NodePtr alias(const NodePtr& x, const Shape& shape);

/// The arrays that a launch or a fold makes, of its own shape or of these sizes. If it makes only one, it stands for
/// that itself.
std::vector<NodePtr> outputs(const NodePtr& maker, const std::vector<DType>& dtypes,
                             const std::vector<std::int64_t>& sizes = {});

/// The results of reducing the middle axis of the inputs, seen as (outer, length, inner); length is at least 1.
std::vector<NodePtr> fold(kernel::Reducer reducer, std::vector<NodePtr> inputs, std::int64_t outer, std::int64_t inner,
                          const Shape& shape);

} // namespace tx::graph
