// The files of a model folder.
#pragma once

#include <texelate/io/write.hpp>
#include <texelate/som/model.hpp>

namespace tx::som::detail {

/// The CRC-32 of some bytes, which may follow others whose own is given.
std::uint32_t checksum(std::string_view bytes, std::uint32_t before = 0);

/// Throws a FileError unless a model can be written there, and no other program's files would be lost.
void check_model_folder(const std::string& folder);
/// Takes the places of rows in order, a part at a time.
using PlacedSink = std::function<void(const Placed&)>;
/// Writes a model folder atomically. `finish` passes so many BMUs to the sink, and may complete the model on the way.
/// `poll` is called between the pictures, and may throw.
void write_model(const std::string& folder, const Model& model, std::int64_t bmus,
                 const std::function<void(const PlacedSink&)>& finish, const std::function<void()>& poll = {});

/// An array with a value for each node and feature, which has a .npy file of its name. Only the first is always there.
struct NodeArray {
    const char* name;
    std::vector<float> Model::*values;
};
inline constexpr NodeArray node_arrays[] = {
    {"codebook", &Model::codebook}, {"means", &Model::means}, {"known", &Model::known}};

/// model.json, which holds all but those and the BMUs. BMUs that the model does not hold may have a checksum.
std::string model_json(const Model& model, std::optional<std::uint32_t> bmus_crc = {});
/// Reads that, has the BMUs and the arrays that it lists added, and checks the whole. Throws an ArgumentError.
Model parse_model_json(std::string_view text,
                       const std::function<void(Model&, const std::vector<NodeArray>&)>& add_arrays);

/// Numbers as they lie in memory.
template <class T> std::string_view bytes_of(std::span<const T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

} // namespace tx::som::detail
