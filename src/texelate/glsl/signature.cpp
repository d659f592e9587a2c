// Everything about a pass that generate() looks at, packed without the cost of writing GLSL.
#include <texelate/glsl/source.hpp>

#include <algorithm>

namespace tx::glsl {
namespace {

class Signer {
public:
    template <class... Numbers> void numbers(Numbers... values) {
        for (std::uint16_t value : {static_cast<std::uint16_t>(values)...})
            bytes.append({static_cast<char>(value), static_cast<char>(value >> 8)});
    }

    void word(std::string_view text) { bytes.append(text) += '\0'; }

    template <class Words> void words(const Words& list) {
        numbers(list.size());
        for (const auto& text : list) word(text);
    }

    /// A snippet is spelled out where it is first used, and numbered after that.
    void snippet(const expr::Snippet* used) {
        const auto known = std::find(snippets_.begin(), snippets_.end(), used);
        numbers(known - snippets_.begin());
        if (known != snippets_.end()) return;
        snippets_.push_back(used);
        word(used->name);
        word(used->source);
    }

    void programs(const std::vector<plan::Program>& list) {
        for (const plan::Program& program : list) {
            numbers(program.size());
            for (const plan::Instruction& line : program) {
                numbers(line.kind, line.dtype, line.span, line.argument, line.number, line.operands.size());
                for (int operand : line.operands) numbers(operand);
                word(line.call.name);
                snippet(line.call.snippet.get());
            }
        }
    }

    std::string bytes;

private:
    std::vector<const expr::Snippet*> snippets_{nullptr};
};

} // namespace

std::string signature(const plan::Pass& pass) {
    const expr::Launch& launch = *pass.launch;
    Signer out;
    out.bytes.reserve(1024);
    out.word(launch.shader);
    out.words(launch.defines);
    out.numbers(pass.compute, pass.watched != nullptr, launch.groups > 0, launch.finishes, pass.arguments.size(),
                pass.samplers.size(), launch.inputs.size(), launch.states.size(), launch.reducers.size(),
                launch.outputs.size());
    for (const plan::Sampler& sampler : pass.samplers)
        out.numbers(sampler.page ? static_cast<int>(sampler.page->dtype) : -1);
    for (const auto& input : launch.inputs) out.word(input.name);
    for (const auto& states : launch.states) {
        out.word(states.name);
        out.numbers(states.lift, states.access, states.inputs.size());
        for (int input : states.inputs) out.numbers(input);
    }
    for (const auto& reducer : launch.reducers) {
        out.word(reducer->file);
        out.numbers(reducer->input);
        out.words(reducer->defines);
        out.snippet(reducer->snippet.get());
    }
    for (DType dtype : launch.outputs) out.numbers(dtype);
    for (const auto* list : {&pass.elements, &pass.texels, &pass.functions}) out.programs(*list);
    return std::move(out.bytes);
}

} // namespace tx::glsl
