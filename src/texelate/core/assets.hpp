// The files of assets/, which are compiled into the library.
#pragma once

#include <string_view>

namespace tx {

/// The bytes of a bundled file such as "iris.csv", or an empty view if there is none by that name.
std::string_view asset_file(std::string_view path);

} // namespace tx
