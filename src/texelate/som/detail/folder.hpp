// The files of a model folder.
#pragma once

#include <texelate/io/write.hpp>
#include <texelate/som/model.hpp>

namespace tx::som::detail {

/// Throws a FileError unless a model can be written there, and no other program's files would be lost.
void check_model_folder(const std::string& folder);
/// Calls `fill` with a draft folder, which then takes the place of the model.
void write_model_folder(const std::string& folder, const std::function<void(const std::string& draft)>& fill);

/// Writes every file but bmus.npy into a draft folder.
void write_model_files(const Model& model, const std::string& draft);

/// model.json, which holds all but the codebook and the BMUs. Reading throws an ArgumentError.
std::string model_json(const Model& model);
Model parse_model_json(std::string_view text);

/// Numbers as they lie in memory.
template <class T> std::string_view bytes_of(std::span<const T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

} // namespace tx::som::detail
