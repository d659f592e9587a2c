// Tables read a tile of rows at a time, so that they need not fit in memory.
#pragma once

#include <texelate/core/shape.hpp>
#include <texelate/io/read.hpp>

#include <memory>
#include <span>

namespace tx::io {

/// The numbers of a tile.
template <std::floating_point Real> struct TileNumbers {
    /// rows x columns in row-major order. It points into `storage`, or into memory that the tile's `owner` or the
    /// source holds.
    std::span<const Real> values{};
    std::vector<Real> storage{};
};

/// Consecutive rows of a table. A tile stays valid while other tiles are read, but not beyond its source.
struct Tile : TileNumbers<float> {
    std::int64_t rows = 0;
    /// What a source fills in place of `values` and `storage` if the dtype of its header is float64.
    TileNumbers<double> doubles{};
    /// One weight for each row, or none.
    std::vector<float> weights{};
    /// The cells of each text column of the source's header.
    std::vector<std::vector<std::string>> text{};
    std::shared_ptr<const void> owner{};

    Tile() = default;
    Tile(Tile&&) = default;
    Tile& operator=(Tile&&) = default;

    /// The floats or the doubles, for code that serves both.
    template <std::floating_point Real> TileNumbers<Real>& numbers() {
        if constexpr (std::same_as<Real, double>) {
            return doubles;
        } else {
            return *this;
        }
    }
    template <std::floating_point Real> const TileNumbers<Real>& numbers() const {
        return const_cast<Tile&>(*this).numbers<Real>();
    }
};

/// Rows that can be read in order, any number of times. Derive from it to feed your own data to tx::stream or a SOM.
class TileSource {
public:
    virtual ~TileSource() = default;

    /// The names, the type, the text columns and the notes, with no rows. Reading may add notes.
    virtual const Table& header() const = 0;
    /// The number of rows. The first call may read the whole file; it does not move the position.
    virtual std::int64_t rows() = 0;
    /// Makes `row` the next to be read.
    virtual void seek(std::int64_t row) = 0;
    /// Fills `tile` with the next `count` rows, or fewer only at the end, and returns whether there were any.
    /// It may be called from any one thread at a time.
    virtual bool read(std::int64_t count, Tile& tile) = 0;
    /// About how many rows there are, where that is quicker to find than rows().
    virtual std::int64_t estimated_rows() { return rows(); }
    /// Whether tiles carry weights.
    virtual bool weighted() const { return false; }
    /// Reads whatever rows it takes for the header's notes to be about them all; it does not move the position.
    virtual void complete_notes() {}

    std::int64_t columns() const { return header().columns(); }
    void rewind() { seek(0); }
};

/// Opens any file that read_table can read, in memory that does not grow with its rows. A .npy of the type that is
/// asked for is mapped, and its tiles are never copied.
std::unique_ptr<TileSource> open_tiles(const std::string& path, const ReadOptions& options = {});

using PartOpener = std::function<std::unique_ptr<TileSource>(const std::string& path)>;
/// The rows of several files, one after another, with Table::parts set. They must have the same columns, which are
/// matched by name in any order and letter case. `open` is called for each file whenever its turn comes.
std::unique_ptr<TileSource> join_tiles(const std::vector<std::string>& paths, const PartOpener& open);

/// The rows of a table, which must outlive the source.
std::unique_ptr<TileSource> table_tiles(const Table& table);

/// Rows in row-major order, which must outlive the source. Doubles need memory_tiles<double>.
template <std::floating_point Real = float>
std::unique_ptr<TileSource> memory_tiles(std::span<const std::type_identity_t<Real>> values, std::int64_t columns);

/// The consecutive rows that fall to one of `parts` workers; it may be none.
Range share_of(std::int64_t rows, int part, int parts);

/// Only the given rows of a source, numbered from 0. A slice from the first row has the notes on all the rows.
std::unique_ptr<TileSource> slice_tiles(std::unique_ptr<TileSource> source, const Range& rows);

/// All the rows of a source. Throws a LimitError, before allocating, if they cannot fit in memory.
Table read_table(TileSource& source);

/// The bytes of memory that this process can expect to get.
std::int64_t host_memory_bytes();

} // namespace tx::io
