#include <texelate/io/tiles.hpp>

#include <texelate/core/memory.hpp>
#include <texelate/io/detail/columns.hpp>

namespace tx::io {
namespace {

template <class Real> class MemorySource final : public TileSource {
public:
    /// `table` supplies the weights and the text, if there is one.
    MemorySource(Table header, std::span<const Real> values, const Table* table)
        : header_(std::move(header)), values_(values), table_(table) {
        header_.dtype = dtype_of<Real>;
        if (columns() == 0 ? header_.text.empty() : std::ssize(values) % columns() != 0)
            throw ShapeError(concat("tiles: ", values.size(), " values do not make rows of ", columns()));
    }

    const Table& header() const override { return header_; }
    std::int64_t rows() override { return columns() > 0 ? std::ssize(values_) / columns() : table_->rows; }
    void seek(std::int64_t row) override { row_ = std::clamp<std::int64_t>(row, 0, rows()); }
    bool weighted() const override { return table_ && !table_->weights.empty(); }

    bool read(std::int64_t count, Tile& tile) override {
        detail::clear_tile(tile, header_.text.size());
        tile.rows = std::min(count, rows() - row_);
        tile.numbers<Real>().values = values_.subspan(row_ * columns(), tile.rows * columns());
        const auto take = [&](auto& to, const auto& from) {
            if (std::ssize(from) != rows()) throw ShapeError("tiles: the table's columns differ in length");
            to.assign(from.begin() + row_, from.begin() + row_ + tile.rows);
        };
        if (weighted()) take(tile.weights, table_->weights);
        for (std::size_t i = 0; i < tile.text.size(); ++i) take(tile.text[i], table_->text[i].values);
        row_ += tile.rows;
        return tile.rows > 0;
    }

private:
    Table header_;
    std::span<const Real> values_;
    const Table* table_;
    std::int64_t row_ = 0;
};

class SlicedSource final : public TileSource {
public:
    SlicedSource(std::unique_ptr<TileSource> source, const Range& range) : source_(std::move(source)), range_(range) {
        if (range.step != 1 || range.first < 0 || range.count < 0 || range.first + range.count > source_->rows())
            throw ArgumentError(concat("slice_tiles: the rows must be consecutive, and within ", source_->rows()));
        if (range.first == 0 && range.count < source_->rows()) source_->complete_notes();
        source_->seek(range.first);
    }

    const Table& header() const override { return source_->header(); }
    std::int64_t rows() override { return range_.count; }
    bool weighted() const override { return source_->weighted(); }

    void seek(std::int64_t row) override {
        row_ = std::clamp<std::int64_t>(row, 0, range_.count);
        source_->seek(range_.first + row_);
    }

    bool read(std::int64_t count, Tile& tile) override {
        detail::clear_tile(tile, header().text.size());
        if (row_ == range_.count || !source_->read(std::min(count, range_.count - row_), tile)) return false;
        row_ += tile.rows;
        return true;
    }

private:
    std::unique_ptr<TileSource> source_;
    Range range_;
    std::int64_t row_ = 0;
};

} // namespace

std::unique_ptr<TileSource> table_tiles(const Table& table) {
    Table header{.names = table.names, .named = table.named, .notes = table.notes, .first_index = table.first_index};
    header.key = table.key, header.parts = table.parts, header.dates = table.dates;
    for (const TextColumn& column : table.text) header.text.push_back({column.name, {}});
    if (table.dtype == DType::float64)
        return std::make_unique<MemorySource<double>>(std::move(header), table.doubles, &table);
    return std::make_unique<MemorySource<float>>(std::move(header), table.values, &table);
}

template <std::floating_point Real>
std::unique_ptr<TileSource> memory_tiles(std::span<const std::type_identity_t<Real>> values, std::int64_t columns) {
    if (columns < 1 || columns > max_columns)
        throw ShapeError(concat("memory_tiles: a table has 1 to ", max_columns, " columns, not ", columns));
    return std::make_unique<MemorySource<Real>>(Table{.names = numbered_names(columns)}, values, nullptr);
}
template std::unique_ptr<TileSource> memory_tiles<float>(std::span<const float>, std::int64_t);
template std::unique_ptr<TileSource> memory_tiles<double>(std::span<const double>, std::int64_t);

Range share_of(std::int64_t rows, int part, int parts) {
    if (part < 0 || part >= parts) throw ArgumentError(concat("share_of: there is no part ", part, " of ", parts));
    return {rows / parts * part + std::min<std::int64_t>(part, rows % parts), rows / parts + (part < rows % parts)};
}

std::unique_ptr<TileSource> slice_tiles(std::unique_ptr<TileSource> source, const Range& rows) {
    return std::make_unique<SlicedSource>(std::move(source), rows);
}

std::int64_t host_memory_bytes() { return tx::detail::host_memory_bytes(); }

Table read_table(TileSource& source) {
    const std::int64_t columns = source.columns(), memory = host_memory_bytes();
    if (columns < 1) throw ShapeError("read_table: the source has no columns");
    const std::int64_t row_bytes = columns * traits(source.header().dtype).bytes, most_rows = memory / row_bytes;
    std::int64_t rows = source.estimated_rows();
    if (rows > most_rows) rows = source.rows();
    if (rows > most_rows)
        throw LimitError(concat("a table of ", rows, " x ", columns, " takes ", bytes_text(1.0 * rows * row_bytes),
                                ", but there is only ", bytes_text(memory), " of memory; read it in tiles"));
    Table table = source.header();
    table.dtype == DType::float64 ? table.doubles.reserve(rows * columns) : table.values.reserve(rows * columns);
    for (TextColumn& column : table.text) column.values.reserve(rows);
    source.rewind();
    const std::int64_t step = std::max<std::int64_t>(1, (1 << 17) / columns);
    for (Tile tile; source.read(step, tile); table.rows += tile.rows) {
        table.values.insert(table.values.end(), tile.values.begin(), tile.values.end());
        table.doubles.insert(table.doubles.end(), tile.doubles.values.begin(), tile.doubles.values.end());
        table.weights.insert(table.weights.end(), tile.weights.begin(), tile.weights.end());
        for (std::size_t i = 0; i < std::min(tile.text.size(), table.text.size()); ++i)
            std::move(tile.text[i].begin(), tile.text[i].end(), std::back_inserter(table.text[i].values));
    }
    table.notes = source.header().notes;
    return table;
}

} // namespace tx::io
