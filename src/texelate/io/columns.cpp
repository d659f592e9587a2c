#include <texelate/io/detail/columns.hpp>

#include <texelate/io/detail/cell.hpp>

#include <cmath>
#include <unordered_map>

namespace tx::io::detail {
namespace {

using Role = Column::Role;

/// Finds columns by exact name, then by name in any case, then by position.
class ColumnIndex {
public:
    ColumnIndex(std::vector<Column>& columns, const Input& input, std::vector<std::string>& notes)
        : columns_(columns), input_(input) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            std::string& name = columns[i].name;
            garbled_ |= !is_utf8(name);
            name = input.decode(name, notes);
            if (name.empty()) name = std::to_string(i + 1);
            while (!exact_.emplace(name, i).second) name += concat('.', i + 1);
        }
    }

    Column& operator[](const std::string& name) const {
        if (const auto found = exact_.find(name); found != exact_.end()) return columns_[found->second];
        const std::string wanted = lowercase(trimmed(name));
        for (Column& column : columns_)
            if (lowercase(column.name) == wanted) return column;
        const bool from_end = name.starts_with('-');
        const auto position = static_cast<std::size_t>(parse_count(name.substr(from_end)).value_or(0));
        if (position >= 1 && position <= columns_.size())
            return columns_[from_end ? columns_.size() - position : position - 1];
        std::vector<std::string> names;
        for (const Column& column : columns_) names.push_back(column.name);
        input_.fail("there is no column ", shown(name), "; the columns are ", name_list(names),
                    garbled_ ? "; if those are garbled, give --encoding" : "");
    }

private:
    std::vector<Column>& columns_;
    const Input& input_;
    std::unordered_map<std::string, std::size_t> exact_;
    bool garbled_ = false;
};

class ChosenColumns final : public TileSource {
public:
    ChosenColumns(std::unique_ptr<FileSource> source, ReadOptions options, Input input)
        : source_(std::move(source)), input_(std::move(input)) {
        const Table& all = source_->header();
        for (const std::string& name : all.names) columns_.push_back({name});
        for (const TextColumn& column : all.text) columns_.push_back({column.name, Kind::text});
        if (source_->weighted() && options.weight == "weight" && !all.find("weight")) options.weight.clear();
        own_weights_ = !options.weight.empty();
        header_ = assign_roles(columns_, all.named, options, input_);
        header_.first_index = all.first_index;
        for (std::size_t i = all.names.size(); i < columns_.size(); ++i)
            if (columns_[i].role == Role::number || columns_[i].role == Role::weight)
                input_.fail("column ", shown(columns_[i].name), " holds labels, not numbers");
        std::vector<std::int64_t> chosen;
        for (std::int64_t i = 0; i < all.columns(); ++i)
            if (columns_[i].role == Role::number) chosen.push_back(i);
        source_->check_only(std::move(chosen));
        take_notes();
    }

    const Table& header() const override { return header_; }
    std::int64_t rows() override { return source_->rows(); }
    bool weighted() const override { return own_weights_ || source_->weighted(); }
    void seek(std::int64_t row) override { source_->seek(row_ = row); }

    void complete_notes() override {
        source_->complete_notes();
        take_notes();
    }

    bool read(std::int64_t count, Tile& tile) override {
        clear_tile(tile, header_.text.size());
        // Few columns may be chosen from many, so the full rows come a few at a time.
        const std::int64_t step = std::max<std::int64_t>(1, (1 << 18) / source_->columns());
        while (tile.rows < count && source_->read(std::min(step, count - tile.rows), full_)) append(tile);
        tile.values = tile.storage;
        take_notes();
        return tile.rows > 0;
    }

private:
    void append(Tile& tile) {
        const std::int64_t width = source_->columns();
        tile.storage.resize((tile.rows + full_.rows) * columns());
        for (std::int64_t row = 0; row < full_.rows; ++row, ++tile.rows, ++row_) {
            if (!own_weights_ && !full_.weights.empty()) tile.weights.push_back(full_.weights[row]);
            for (std::int64_t i = 0; i < std::ssize(columns_); ++i) {
                const Column& column = columns_[i];
                const float value = i < width ? full_.values[row * width + i] : 0;
                if (column.role == Role::number) {
                    tile.storage[tile.rows * columns() + column.slot] = value;
                } else if (column.role == Role::text) {
                    tile.text[column.slot].push_back(i >= width          ? full_.text[i - width][row]
                                                     : std::isnan(value) ? ""
                                                                         : to_text(value));
                } else if (column.role == Role::weight) {
                    if (!valid_weight(value)) input_.fail("row ", row_ + 1, ", column ", i + 1, ": ", weight_rule);
                    tile.weights.push_back(value);
                }
            }
        }
    }

    void take_notes() {
        const std::vector<std::string>& notes = source_->header().notes;
        while (notes_taken_ < notes.size()) header_.notes.push_back(notes[notes_taken_++]);
    }

    std::unique_ptr<FileSource> source_;
    Input input_;
    std::vector<Column> columns_;
    Table header_;
    Tile full_;
    bool own_weights_ = false;
    std::int64_t row_ = 0;
    std::size_t notes_taken_ = 0;
};

} // namespace

Table assign_roles(std::vector<Column>& columns, bool named, const ReadOptions& options, const Input& input) {
    Table header{.named = named};
    const ColumnIndex index(columns, input, header.notes);
    const auto assign = [&](Column& column, Role role) {
        if (column.role != Role::skip) input.fail("column ", shown(column.name), " is asked for twice");
        column.role = role;
        column.slot = role == Role::text ? std::ssize(header.text) : std::ssize(header.names);
        if (role == Role::text) header.text.push_back({column.name, {}});
        if (role == Role::number) header.names.push_back(column.name);
    };
    for (const std::string& name : options.numeric) {
        index[name].kind = Kind::number;
        index[name].lenient = true;
    }
    for (const std::string& name : options.ignore) index[name].kind = Kind::unused;
    for (const std::string& name : options.text)
        if (index[name].role != Role::text) assign(index[name], Role::text);
    if (!options.weight.empty()) assign(index[options.weight], Role::weight);
    for (const std::string& name : options.columns) assign(index[name], Role::number);

    const bool all = options.columns.empty();
    std::vector<std::string> words, empty;
    std::string brackets;
    for (Column& column : columns) {
        if (column.role != Role::skip) continue;
        if (column.kind == Kind::bracketed) {
            column.kind = Kind::text;
            if (brackets.empty())
                brackets = "; if brackets there mean negative amounts, give --numeric " + shown(column.name);
        }
        if (column.kind == Kind::number && all) assign(column, Role::number);
        if ((column.kind == Kind::text || column.kind == Kind::index) && options.other_text) assign(column, Role::text);
        if (column.kind == Kind::text) words.push_back(column.name);
        if (column.kind == Kind::empty) empty.push_back(column.name);
        if (column.kind == Kind::index && all)
            header.notes.push_back(concat(input.name(), ": column ", shown(column.name), " is a row index, not data"));
    }
    if (header.names.empty())
        input.fail("no column of numbers is left to read", words.empty() ? "" : "; there is text in ", name_list(words),
                   brackets);
    if (all && !words.empty())
        header.notes.push_back(
            concat(input.name(), ": left out of the arithmetic as text: ", name_list(words), brackets));
    if (all && !empty.empty()) header.notes.push_back(concat(input.name(), ": left out as empty: ", name_list(empty)));
    return header;
}

bool chooses_columns(const ReadOptions& options) {
    return !(options.columns.empty() && options.ignore.empty() && options.text.empty() && options.weight.empty());
}

std::unique_ptr<TileSource> choose_columns(std::unique_ptr<FileSource> source, const ReadOptions& options,
                                           const Input& input) {
    if (!chooses_columns(options) && source->header().text.empty()) return source;
    return std::make_unique<ChosenColumns>(std::move(source), options, input);
}

void clear_tile(Tile& tile, std::size_t text_columns) {
    tile.rows = 0;
    tile.values = {};
    tile.owner.reset();
    tile.storage.clear();
    tile.weights.clear();
    tile.text.resize(text_columns);
    for (std::vector<std::string>& cells : tile.text) cells.clear();
}

} // namespace tx::io::detail
