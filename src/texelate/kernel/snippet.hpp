// A piece of users' GLSL that defines a map, a reducer or a kernel, and what it declares at its top level.
#pragma once

#include <texelate/core/dtype.hpp>
#include <texelate/kernel/shared.hpp>

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tx::kernel {

/// A scalar, or a vector of 2 to 4.
struct ValueType {
    DType dtype;
    int width = 1;
    bool operator==(const ValueType&) const = default;
};

/// A function's types, as they are spelled in the source.
struct Signature {
    std::string name;
    std::string result;
    /// The types of the parameters that come before any `out` one, and of the rest.
    std::vector<std::string> parameters{};
    std::vector<std::string> outs{};
    /// The name of the last of `parameters`.
    std::string last_name{};
    int line = 0;
};

/// A scalar in a reducer's State: a member, or one component of a member that is a vector.
struct Field {
    std::string name;
    DType dtype;
    int component = 0;
    int width = 1;
    bool operator==(const Field&) const = default;
};

/// Users' GLSL with its declarations. The driver's compiler checks everything else.
struct Snippet {
    /// Reads the declarations; throws a CompileError for text that could reach outside the snippet.
    Snippet(std::string text, std::string label);
    bool operator==(const Snippet& other) const { return source == other.source && name == other.name; }

    /// The last function with this name, or null.
    const Signature* function(std::string_view function_name) const;
    /// The type with this GLSL name; each throws a CompileError at the line for a name of any other kind.
    DType scalar_type(const std::string& type, int line) const;
    ValueType value_type(const std::string& type, int line) const;
    /// What a function gives: its return value, or else its `out` parameters.
    std::vector<ValueType> results(const Signature& function) const;
    /// The source with a prefix on its globals and on some other names, so that they clash with nothing in a shader.
    std::string prefixed(std::string_view prefix, const std::vector<std::string>& others = {}) const;
    /// Throws a CompileError at a line of this snippet.
    [[noreturn]] void fail(int line, const std::string& message) const;

    /// The text as it was given, and with its comments blanked.
    std::string written;
    std::string source;
    /// What error messages call it.
    std::string name;
    /// Functions, types, constants and variables.
    std::vector<std::string> globals;
    std::vector<std::string> macros;
    /// Every name in it that is not a member's, and again with "(" after it if it is called.
    std::set<std::string, std::less<>> words;
    std::vector<Signature> functions;
    std::vector<Field> state;
    /// Whether it has a loop.
    bool loops = false;
    /// The line of a global variable that is not const, or 0.
    int variable_line = 0;
};

/// Whether GLSL has vectors of a type.
constexpr bool has_vectors(DType dtype) { return !detail::is_wide(dtype) || dtype == DType::float64; }

/// The GLSL name of a type, and of a vector of them; a width of 1 gives the scalar's.
std::string_view scalar_name(DType dtype);
std::string vector_name(DType dtype, int width);
/// GLSL for a zero.
std::string zero_text(DType dtype);

// The engine's shaders index their arrays and vectors by variables, which NVIDIA's compiler does only at the precision
// of a float. So they carry doubles as their words, and only functions that compute open them.

/// The types that those shaders call T and T4, and GLSL for a T4 of zeros.
std::string carried_name(DType dtype);
std::string texel_name(DType dtype);
std::string zero_texel(DType dtype);
/// GLSL for a value as it is carried, and the other way round.
std::string carried(DType dtype, const std::string& value);
std::string opened(DType dtype, const std::string& value);

} // namespace tx::kernel
