// Pages, and the description of one run of a kernel over them.
#pragma once

#include <texelate/kernel/reducer.hpp>

#include <array>
#include <cstdint>
#include <exception>

namespace tx::kernel {

/// Part of an array, or of one of its planes, in one texture: flat row-major order, four elements a texel.
struct Page {
    DType dtype;
    std::int64_t elements;
    /// In texels. It is a power of two, except in a picture and in an image made for the host.
    int width;
    int rows;
    /// Whether the texture must have exactly that many rows.
    bool image = false;
    /// Whether it has only one element a texel. Kernels pass such pictures to each other, and no array holds one.
    bool picture = false;
    /// The runtime's texture, from the moment that a pass or an upload fills the page.
    std::shared_ptr<void> texture{};
    /// Why the texture was never filled, if its pass had to wait and then failed.
    std::exception_ptr failure{};
    /// If its pass also sent its only element to the runtime's mailbox, the number of that letter.
    std::uint64_t letter = 0;

    std::int64_t texels() const { return (elements + 3) / 4; }
};
using PagePtr = std::shared_ptr<Page>;

/// How a kernel reads an input: NAME(index) gives an element, and NAME4(texel) gives four.
/// With `columns`, states are also read down four texels at once. Of a `picture`, NAME is the sampler.
enum class Access { elements, texels, both, columns, picture };

/// A kernel that is a function of its output's indices, and what the accessors of its inputs are written from.
struct Body {
    struct Input {
        std::string name;
        DType dtype;
        int rank;
        /// The launch has an input for each of these, and for an array that the source never names there are none.
        int pages;
        bool picture = false;
        bool operator==(const Input&) const = default;
    };

    Shared<Snippet> snippet;
    /// Names a function of shaders/kernel/edges.glsl.
    std::string_view edge;
    std::vector<Input> inputs{};
    /// The numbers of the results that this launch writes, which have one width.
    std::vector<int> written{};
    bool operator==(const Body&) const = default;
};

/// What a compute shader sends to the host, which may be waiting: the single element of each output, which it writes
/// once and last of all; or word that its last work group has ended.
enum class Posts { nothing, results, end };

/// The part of a launch that goes into its shader's text.
struct Form {
    struct Input {
        std::string name;
        Access access;
        /// Whether the input must be stored first, as the kernel reads each element many times.
        bool stored;
        bool operator==(const Input&) const = default;
    };
    /// Inputs that the kernel reads as reducer states: the arrays for each reducer to lift, or else one a field.
    struct States {
        std::string_view name;
        bool lift;
        Access access;
        std::vector<int> inputs;
        bool operator==(const States&) const = default;
    };

    /// A path under shaders/.
    std::string_view file;
    Shared<Body> body{};
    std::vector<std::string> defines{};
    std::vector<Input> inputs{};
    std::vector<States> states{};
    std::vector<Shared<Reducer>> reducers{};
    /// Whether the outputs are the reducers' results, rather than their states.
    bool finishes = false;
    /// A traced function of two values, which the kernel calls user().
    Traced function{};
    /// The kernel writes output i through write<i>(texel, four values). They have the node's size, or `sizes`.
    std::vector<DType> outputs{};
    /// Whether it is a fragment shader on either back end.
    bool draws = false;
    /// Whether the outputs are pictures, of exactly the launch's width. A compute shader scatters single elements to
    /// them with imageStore(output<i>, ...).
    bool pictures = false;
    Posts posts = Posts::nothing;

    std::string_view name() const { return body ? std::string_view(body->snippet->name) : file; }
    bool operator==(const Form&) const = default;
};

/// A uvec4 that a shader is given.
using Argument = std::array<std::uint32_t, 4>;

/// A kernel with its arguments. Every input and output fits one page; the node's inputs are the arrays.
struct Launch : Form {
    /// The shader's uniforms by name: each a uint, or else a uvec4 or an array of them.
    std::vector<std::pair<std::string_view, std::uint32_t>> uniforms{};
    std::vector<std::pair<std::string_view, std::vector<Argument>>> vectors{};
    /// The width of the output that puts neighbouring invocations on neighbouring input texels, or 0 for any.
    std::int64_t width = 0;
    /// The elements in each output of a kernel with its own main(), if they differ. All have the first one's width.
    std::vector<std::int64_t> sizes{};
    /// The work groups of a kernel with its own compute main(), or 0 for one invocation an output texel.
    std::int64_t groups = 0;
    /// Multiply-adds, for a kernel that does far more than read its inputs once.
    std::int64_t work = 0;
    bool operator==(const Launch&) const = default;
};

} // namespace tx::kernel
