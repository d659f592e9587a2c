// Arrays to and from numpy's .npy files, in their own type.
#pragma once

#include <texelate/array/array.hpp>

namespace tx::stream {

/// The array in a .npy or IDX file, with the type that io::read_npy_bytes gives it.
AnyArray load_npy(const Context& gpu, const std::string& path);

/// Evaluates an array of any type, and writes it atomically as a .npy file.
void save_npy(const std::string& path, const AnyArray& x);

} // namespace tx::stream
