// The map files of Somoclu, the ESOM tools and SOM_PAK. Every write is atomic.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tx::io {

/// The nodes of a map.
struct Codebook {
    std::int64_t rows = 0;
    std::int64_t cols = 0;
    std::int64_t features = 0;
    /// rows x cols x features in row-major order.
    std::vector<float> values{};
    /// Only a .cod file says these; it is written as rect and gaussian where they are not set.
    std::optional<bool> hex{};
    std::optional<bool> bubble{};
    /// A .cod file's feature names, and its label for each node; either may be empty.
    std::vector<std::string> names{};
    std::vector<std::string> labels{};
    /// Only a .wts file may say this, as a third number on its first line; it is written only for a toroid.
    std::optional<bool> toroid{};
};

/// Reads a .wts file, a .cod file or a .npy of rows x cols x features, whichever the content is. A .npy of
/// nodes x features gives one row of nodes.
Codebook read_codebook(const std::string& path);

void write_wts(const std::string& path, const Codebook& codebook);
/// White space inside a name or a label becomes an underscore.
void write_cod(const std::string& path, const Codebook& codebook);
/// Writes each sample's node, given as row * cols + col, beside its key: one of `keys` (see Table::key), or by default
/// its position from 0. The format cannot say "no node", so a sample whose node is -1 is left out.
void write_bm(const std::string& path, std::int64_t rows, std::int64_t cols, std::span<const std::int32_t> bmus,
              std::span<const std::string> keys = {}, bool toroid = false);
/// Writes rows x cols heights.
void write_umx(const std::string& path, std::int64_t rows, std::int64_t cols, std::span<const float> heights);

} // namespace tx::io
