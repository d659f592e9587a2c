// Kernels: GLSL functions of their output's indices, which read arrays as functions of theirs.
#pragma once

#include <texelate/array/glsl_function.hpp>

namespace tx {

/// What an index outside an input reads. To the left of a b c d, the rules give:
enum class Edge {
    /// a a a
    clamp,
    /// b c d
    wrap,
    /// 0 0 0
    zero,
    /// d c b
    mirror,
    /// c b a
    reflect
};

/// The rule with the given name; throws an ArgumentError for any other name.
Edge parse_edge(std::string_view name);

struct KernelOptions {
    Edge edge = Edge::clamp;
    /// Stands for the source in error messages.
    std::string name = "kernel";
    /// Roughly the multiply-adds of one call of the function. A long pass is cut into draws by it, so that a desktop
    /// driver does not take it for a hang.
    std::int64_t work = 1000;
};

/// An array or a number, under the name by which a kernel reads it.
struct KernelInput {
    KernelInput(std::string label, AnyArray array) : name(std::move(label)), value(std::move(array)) {}
    template <detail::Numeric T>
    KernelInput(std::string label, T number) : name(std::move(label)), value(detail::argument(number)) {}

    std::string name;
    AnyArray value;
};

namespace dynamic {

/// GLSL with a function `kernel` that takes one int for each axis of the result. It returns a scalar (float, int, uint,
/// bool, double, Int64, UInt64, Complex64 or Complex128); or a vector, which adds a last axis; or is void and gives
/// several results to `out` parameters. It declares none of its inputs. A number is a variable, which for a real one is
/// a float unless an input array or a result has doubles. For an array x it can use
///     x(i, j)                        an element
///     x_shape                        an int for one axis, and else an ivec2 and so on, like kernel_shape
///     x_vec2(i), x_vec3, x_vec4      a whole last axis of that length
///     x_at(0.5, 2.25)                linear interpolation
class Kernel {
public:
    explicit Kernel(std::string source, const KernelOptions& options = {});

    /// The lazy results for each place in `shape`. Inputs that the source never names are ignored.
    std::vector<AnyArray> operator()(const Context& gpu, const Shape& shape,
                                     const std::vector<KernelInput>& inputs = {}) const;
    /// The same in the inputs' context.
    std::vector<AnyArray> operator()(const Shape& shape, const std::vector<KernelInput>& inputs) const;

    const std::string& name() const;
    /// Whether the function has `out` parameters.
    bool gives_tuple() const;

private:
    std::shared_ptr<const kernel::Snippet> snippet_;
    Edge edge_;
    std::int64_t work_;
};

} // namespace dynamic

/// A kernel that returns an array of R, or a tuple with more; dynamic::Kernel describes the source.
///     tx::Kernel<float> slope("float kernel(int i) { return (x(i + 1) - x(i - 1)) / (2.0 * h); }");
///     tx::Array<float> y = slope(x.shape(), {{"x", x}, {"h", 0.1}});
template <Element R, Element... More> class Kernel {
public:
    explicit Kernel(std::string source, const KernelOptions& options = {}) : kernel_(std::move(source), options) {}

    auto operator()(const Shape& shape, const std::vector<KernelInput>& inputs) const {
        return detail::typed<R, More...>(kernel_.name(), kernel_(shape, inputs));
    }
    /// For a kernel that reads no array.
    auto operator()(const Context& gpu, const Shape& shape, const std::vector<KernelInput>& inputs = {}) const {
        return detail::typed<R, More...>(kernel_.name(), kernel_(gpu, shape, inputs));
    }

private:
    dynamic::Kernel kernel_;
};

} // namespace tx
