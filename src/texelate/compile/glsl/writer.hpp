// The state shared by the parts of the GLSL generator.
#pragma once

#include <texelate/compile/pass.hpp>
#include <texelate/core/text.hpp>
#include <texelate/graph/operations.hpp>

namespace tx::glsl {

/// Collects a shader in two parts, since the libraries that it needs are known only once its code is written.
class Writer {
public:
    /// Adds a line of code.
    template <class... Pieces> void line(const Pieces&... pieces) {
        (detail::append(code_, pieces), ...);
        code_ += '\n';
    }

    /// Makes the functions of shaders/math/FILE.glsl available, or those of its twin for a wide type.
    void need(std::string_view file, DType dtype = DType::float32);
    /// Makes a type available.
    void need(DType dtype);
    /// Makes a user's snippet available, and returns the prefix that its names now carry.
    std::string need(const kernel::Snippet& snippet);
    /// A prefix that nothing else has. A kernel's body has own0_.
    std::string new_prefix() { return concat("own", ++prefixes_, '_'); }
    /// A snippet with a prefix on its own names and on `others`, and with the libraries that it needs.
    std::string paste(const kernel::Snippet& snippet, std::string_view prefix, const std::vector<std::string>& others);

    const std::string& code() const { return code_; }
    std::string text();

private:
    void add_library(const std::string& directives);

    std::string libraries_;
    std::vector<DType> wide_types_;
    /// The operations that snippets call, for whichever types the shader has.
    std::vector<const graph::Operation*> called_;
    std::string snippets_;
    std::string code_;
    std::vector<std::pair<const kernel::Snippet*, std::string>> used_;
    int prefixes_ = 0;
};

/// The file of an operation for operands of some type.
std::string_view file_of(const graph::Call& call, DType dtype);

/// Writes a function that runs a program: NAME(uint index), NAME(uint texel), or a traced NAME(a, b).
void write_function(Writer& out, std::string_view name, const plan::Program& program);
void write_traced(Writer& out, std::string_view name, const plan::Program& program, DType parameters);

/// Writes a call of a user's function, whose results go to the new variables RESULT0, RESULT1 and so on.
void write_call(Writer& out, std::string_view name, std::string arguments, const kernel::Signature& function,
                std::string_view result);

/// Writes the vectors pending0, pending1 and so on, in which a texel of each output is gathered, and flush(texel).
void write_pending(Writer& out, const std::vector<DType>& outputs);

/// Writes the State of a pass with combine(), a reader for each input of states, and put() for the output.
void write_states(Writer& out, const plan::Shader& shader);

/// Writes a kernel's body after the accessors of its inputs, and make() for shaders/kernel/entry.glsl.
void write_kernel(Writer& out, const kernel::Body& body, bool pictures);

} // namespace tx::glsl
