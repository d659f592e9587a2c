// A plan as plain data: passes, and the straight-line programs of the expressions fused into them.
#pragma once

#include <texelate/compile/target.hpp>

#include <optional>

namespace tx::plan {

/// Which elements an index stands for. The more regular they are, the fewer fetches they cost.
enum class Span {
    /// A single element.
    one,
    /// The four elements of a texel.
    texel,
    /// Four consecutive elements, which may straddle two texels.
    run,
    /// A run, or a single element four times over, except where a row of a view ends among the four.
    broken_run,
    broken_one,
    /// Any four elements.
    lanes
};

/// One line of a fused expression. Operands are the numbers of earlier lines.
struct Instruction {
    enum class Kind { index, view, parameter, constant, position, fetch, picture_fetch, host_fetch, call };

    Kind kind;
    DType dtype;
    /// For an index or a view, the elements that it stands for. Any other line holds four values unless this is `one`.
    Span span;
    std::vector<int> operands{};
    /// Where its uniforms start in Pass::arguments; for a parameter, its number.
    int argument = 0;
    /// For a fetch, the sampler; for a view, the number of its inner axes.
    int number = 0;
    graph::Call call{};
    /// For a fetch, how many elements beyond its index it reads. Fetches beside one index share their texels.
    int beside = 0;
    bool operator==(const Instruction&) const = default;
};

/// The last line is the result.
using Program = std::vector<Instruction>;

/// All that the text of a pass's shader is written from, and so the key to its compiled program.
struct Shader {
    kernel::Shared<kernel::Form> form;
    bool compute = false;
    /// Whether the kernel has its own compute main().
    bool own_main = false;
    /// For each input of the launch, the programs that read an element and a texel; an unused one is empty.
    std::vector<Program> elements{};
    std::vector<Program> texels{};
    /// The traced function of each reducer, and then the launch's own; empty where there is none.
    std::vector<Program> functions{};
    /// The type of each sampler's page, or nothing for a texture of the host; and a bit for each that is a picture.
    std::vector<std::optional<DType>> samplers{};
    std::uint32_t pictures = 0;
    std::size_t arguments = 0;
    /// A user's GLSL in it whose loops the driver might cut short, or null.
    kernel::Shared<kernel::Snippet> watched{};
    /// The GLSL function that reads pages. All give the same bits.
    enum class Reader { texel_fetch, texture_lod, image_load } reader = Reader::texel_fetch;
    /// Whether any of its arrays is float64 or complex128.
    bool doubles = false;
    std::size_t hash = 0;
    bool operator==(const Shader&) const = default;

    /// The format of a sampler's page as an image: the type that it is stored as, and whether it is a picture.
    std::pair<DType, bool> image_format(std::size_t sampler) const;
    /// Where it is bound if it is loaded so. Those of one format are neighbours, in order.
    unsigned image_unit(std::size_t sampler) const;
};

/// A page, or a texture of the host, that a pass reads.
struct Sampler {
    kernel::PagePtr page;
    graph::HostTexture host{};
    /// Where its layout is in Pass::arguments.
    int argument = 0;
};

using PageList = std::vector<kernel::PagePtr>;

/// The planes of one page of a stored array.
inline PageList planes_of(const PageList& pages, DType dtype, std::int64_t page) {
    const int planes = traits(dtype).planes;
    return {pages.begin() + page * planes, pages.begin() + (page + 1) * planes};
}

/// A page's shape, as shaders/engine/fetch.glsl takes it.
Argument layout_of(const kernel::Page& page);

/// The work groups of a kernel with its own main() can leave each other so many bytes in storage buffer 1. Its first
/// word is 0 before a pass, and must be 0 after it.
inline constexpr std::int64_t scratch_bytes = (1 << 17) + 128;

/// The letters that storage buffer 2 holds, for shaders/engine/post.comp.glsl.
inline constexpr std::uint64_t mailbox_slots = 256;

/// One draw or dispatch.
struct Pass {
    /// Where a Constant is in `arguments`.
    struct Number {
        int argument;
        graph::Constant constant;
    };

    graph::LaunchPtr launch;
    kernel::Shared<Shader> shader{};
    std::vector<Sampler> samplers{};
    /// The shader's `uniform uvec4 arguments[]`.
    std::vector<Argument> arguments{};
    std::vector<Number> numbers{};
    /// A page for each plane of each of the launch's outputs.
    PageList outputs{};
    /// The rows of the outputs that a draw covers.
    Range rows{};
    /// Roughly how many multiply-adds it takes.
    std::int64_t work = 0;
};

/// Passes after which a node's result is in `pages`. In a recorded plan, a result that nobody keeps has no node.
struct Step {
    NodePtr node;
    std::vector<Pass> passes;
    PageList pages;
};

struct Plan {
    std::vector<Step> steps;
    /// The pages of each array that was asked for.
    std::vector<PageList> results;
};

/// Decides what fuses and what is stored, and orders the passes that evaluate the arrays. It changes no node.
Plan schedule(const Target& target, const Nodes& roots);
/// The part of that plan which does not depend on how x will be used: it leaves x one expression over stored arrays.
Plan schedule_below(const Target& target, const NodePtr& x);

/// A hash that also depends on `value`.
constexpr std::size_t mixed(std::size_t hash, std::size_t value) { return (hash ^ value) * 0x100000001b3; }

} // namespace tx::plan
