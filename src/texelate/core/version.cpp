#include <texelate/core/version.hpp>

namespace tx {

std::string_view version() { return TEXELATE_VERSION; }

} // namespace tx
