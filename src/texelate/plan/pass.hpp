// A plan as plain data: passes, and the straight-line programs of the expressions fused into them.
#pragma once

#include <texelate/plan/target.hpp>

#include <array>

namespace tx::plan {

/// Which elements an index stands for. The more regular they are, the fewer fetches they cost.
enum class Span {
    /// A single element.
    one,
    /// The four elements of a texel.
    texel,
    /// Four consecutive elements, which may straddle two texels.
    run,
    /// Any four elements.
    lanes
};

/// One line of a fused expression. Operands are the numbers of earlier lines.
struct Instruction {
    enum class Kind { index, view, parameter, constant, position, fetch, host_fetch, call };

    Kind kind;
    DType dtype;
    /// For an index or a view, the elements that it stands for. Any other line holds four values unless this is `one`.
    Span span;
    std::vector<int> operands{};
    /// Where its uniforms start in Pass::arguments; for a parameter, its number.
    int argument = 0;
    /// For a fetch, the sampler; for a view, the number of its inner axes.
    int number = 0;
    expr::Call call{};
};

/// The last line is the result.
using Program = std::vector<Instruction>;

/// A page, or a texture of the host, that a pass reads.
struct Sampler {
    expr::PagePtr page;
    expr::HostTexture host{};
    /// Where its layout is in Pass::arguments.
    int argument = 0;
};

/// One draw or dispatch.
struct Pass {
    expr::LaunchPtr launch;
    bool compute = false;
    /// For each input of the launch, the programs that read an element and a texel; an unused one is empty.
    std::vector<Program> elements{};
    std::vector<Program> texels{};
    /// The traced function of each reducer, and then the launch's own; empty where there is none.
    std::vector<Program> functions{};
    std::vector<Sampler> samplers{};
    /// The shader's `uniform uvec4 arguments[]`.
    std::vector<std::array<std::uint32_t, 4>> arguments{};
    std::vector<expr::PagePtr> outputs{};
    /// Roughly how many multiply-adds it takes.
    std::int64_t work = 0;
    /// A user's GLSL in it whose loops the driver might cut short, or null.
    const expr::Snippet* watched = nullptr;
};

/// Passes after which a node's result is in `pages`.
struct Step {
    NodePtr node;
    std::vector<Pass> passes;
    std::vector<expr::PagePtr> pages;
};

struct Plan {
    std::vector<Step> steps;
    /// The pages of each array that was asked for.
    std::vector<std::vector<expr::PagePtr>> results;
};

/// Decides what fuses and what is stored, and orders the passes that evaluate the arrays. It changes no node.
Plan schedule(const Target& target, const Nodes& roots);

} // namespace tx::plan
