// A piece of GLSL that defines a map or a reducer, and what it declares at its top level.
#pragma once

#include <texelate/core/dtype.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tx::expr {

/// A function's types, as they are spelled in the source.
struct Signature {
    std::string name;
    std::string result;
    std::vector<std::string> parameters;
    int line = 0;
};

/// A member of a reducer's State.
struct Field {
    std::string name;
    DType dtype;
};

/// Users' GLSL with its declarations. The driver's compiler checks everything else.
struct Snippet {
    /// Reads the declarations; throws a CompileError for text that could reach outside the snippet.
    Snippet(std::string text, std::string label);

    /// The last function with this name, or null.
    const Signature* function(std::string_view function_name) const;
    /// The scalar type with this GLSL name; throws a CompileError at the line for any other.
    DType scalar_type(const std::string& type, int line) const;
    /// Throws a CompileError at a line of this snippet.
    [[noreturn]] void fail(int line, const std::string& message) const;

    std::string source;
    /// What error messages call it.
    std::string name;
    /// Functions, types and constants. Each use of the snippet renames them, so that snippets can share a shader.
    std::vector<std::string> globals;
    std::vector<std::string> macros;
    std::vector<Signature> functions;
    std::vector<Field> state;
    /// The files under shaders/math whose tx_ functions it calls.
    std::vector<std::string_view> libraries;
    /// Whether it has a loop.
    bool loops = false;
};

/// The GLSL name of a type, and of four of them.
std::string_view scalar_name(DType dtype);
std::string_view vector_name(DType dtype);

} // namespace tx::expr
