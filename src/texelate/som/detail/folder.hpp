// The files of a model folder.
#pragma once

#include <texelate/io/write.hpp>
#include <texelate/som/model.hpp>

namespace tx::som::detail {

/// The CRC-32 of the bytes so far.
struct Checksum {
    std::uint32_t value = 0;

    Checksum& add(std::string_view bytes);
};

/// What model.json says that the arrays beside it must come to. Either may be absent.
struct Checksums {
    std::optional<std::uint32_t> codebook{};
    std::optional<std::uint32_t> bmus{};
};

/// Throws a FileError unless a model can be written there, and no other program's files would be lost.
void check_model_folder(const std::string& folder);
/// Calls `fill` with a draft folder, which then takes the place of the model.
void write_model_folder(const std::string& folder, const std::function<void(const std::string& draft)>& fill);

/// Writes every file but bmus.npy into a draft folder. `poll` is called between the pictures, and may throw.
void write_model_files(const Model& model, std::optional<Checksum> bmus, const std::string& draft,
                       const std::function<void()>& poll = {});

/// model.json, which holds all but the codebook and the BMUs. Reading throws an ArgumentError.
std::string model_json(const Model& model, std::optional<Checksum> bmus);
Model parse_model_json(std::string_view text, Checksums& checksums);

/// Numbers as they lie in memory.
template <class T> std::string_view bytes_of(std::span<const T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

} // namespace tx::som::detail
