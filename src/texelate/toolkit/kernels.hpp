// Kernels from the libraries' folders in shaders/, each written once for every floating type. Not part of the public
// API.
#pragma once

#include <texelate/array/kernel.hpp>

namespace tx::toolkit {

/// The text of a library's file under shaders/, which is compiled in.
std::string_view library_file(std::string_view path);

/// The files shaders/FOLDER/NAME.glsl after shaders/toolkit's for the type's precision. In them, Scalar becomes the
/// type, Real that of its parts, and Strip a vector of four real numbers or one complex number.
std::string typed_source(DType dtype, std::string_view folder, const std::vector<std::string_view>& names);

struct Source {
    std::string_view folder;
    std::vector<std::string_view> files;
    /// Macros, as "NAME VALUE".
    std::vector<std::string> defines{};
    /// As in KernelOptions.
    std::int64_t work = 1000;
};

/// The kernel of a typed source, which is read only once.
const dynamic::Kernel& kernel_for(DType dtype, const Source& source);

} // namespace tx::toolkit
