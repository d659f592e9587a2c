#include <texelate/io/detail/columns.hpp>

#include <texelate/io/detail/cell.hpp>

#include <unordered_map>

namespace tx::io::detail {
namespace {

using Role = Column::Role;

/// Finds a column by its name in any case, or else by its position.
Column* find_loosely(std::vector<Column>& columns, const std::string& name) {
    const std::string wanted = folded(trimmed(name));
    for (Column& column : columns)
        if (folded(column.name) == wanted) return &column;
    const bool from_end = name.starts_with('-');
    const auto position = static_cast<std::size_t>(parse_count(name.substr(from_end)).value_or(0));
    if (position < 1 || position > columns.size()) return nullptr;
    return &columns[from_end ? columns.size() - position : position - 1];
}

} // namespace

Table assign_roles(std::vector<Column>& columns, bool named, const ReadOptions& options, const Input& input) {
    Table header{.named = named, .dtype = Precision(options).dtype()};
    std::unordered_map<std::string, Column*> exact;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        columns[i].numbers = columns[i].kind == Kind::number;
        std::string& name = columns[i].name;
        name = name.empty() ? concat(i + 1) : input.decode(name, header.notes);
        while (!exact.emplace(name, &columns[i]).second) name += concat('.', i + 1);
    }
    const auto find = [&](const std::string& name) -> Column& {
        if (Column* found = exact.contains(name) ? exact[name] : find_loosely(columns, name)) return *found;
        std::vector<std::string> names(columns.size());
        std::ranges::transform(columns, names.begin(), &Column::name);
        input.fail("there is no column ", shown(name), "; the columns are ", name_list(names),
                   header.notes.empty() ? "" : "; if those are garbled, give --encoding");
    };
    const auto assign = [&](Column& column, Role role) {
        if (column.role != Role::skip) input.fail("column ", shown(column.name), " is asked for twice");
        column.role = role;
        column.slot = role == Role::text ? std::ssize(header.text) : std::ssize(header.names);
        if (role == Role::text) header.text.push_back({column.name, {}});
        if (role == Role::number) header.names.push_back(column.name);
    };
    for (const std::string& name : options.numeric) {
        find(name).kind = Kind::number;
        find(name).lenient = true;
    }
    for (const std::string& name : options.parse) {
        find(name).kind = Kind::number;
        find(name).parsed = true;
    }
    for (const std::string& name : options.ignore) find(name).kind = Kind::unused;
    for (const std::string& name : options.text)
        if (find(name).role != Role::text) assign(find(name), Role::text);
    if (!options.weight.empty()) assign(find(options.weight), Role::weight);
    for (const std::string& name : options.columns) assign(find(name), Role::number);

    const bool all = options.columns.empty();
    std::vector<std::string> words, empty;
    std::string brackets, spelled;
    for (Column& column : columns) {
        if (column.role != Role::skip) continue;
        if (column.kind == Kind::bracketed) {
            column.kind = Kind::text;
            if (brackets.empty())
                brackets = "; if brackets there mean negative amounts, give --numeric " + shown(column.name);
        }
        if (column.kind == Kind::spelled) {
            column.kind = Kind::text;
            if (spelled.empty()) spelled = concat("; --parse ", shown(column.name), " reads such a column as numbers");
        }
        if (column.kind == Kind::number && all) assign(column, Role::number);
        if ((column.kind == Kind::text || column.kind == Kind::index) && options.other_text) assign(column, Role::text);
        if (column.kind == Kind::text) words.push_back(column.name);
        if (column.kind == Kind::empty) empty.push_back(column.name);
        if (column.kind == Kind::index && all)
            header.notes.push_back(input.about("column ", shown(column.name), " is a row index, not data"));
    }
    const std::string advice = concat(brackets, spelled, words.empty() ? "" : options.text_advice);
    if (header.names.empty() && !options.text_suffices)
        input.fail("no column of numbers is left to read", words.empty() ? "" : "; there is text in ", name_list(words),
                   advice);
    if (all && !words.empty())
        header.notes.push_back(input.about("left out of the arithmetic as text: ", name_list(words), advice));
    if (all && !empty.empty()) header.notes.push_back(input.about("left out as empty: ", name_list(empty)));
    if (options.all_cells)
        for (const Column& column : columns) header.text.push_back({column.name, {}});
    return header;
}

std::vector<std::string> text_names(const Table& table) {
    std::vector<std::string> names;
    for (const TextColumn& column : table.text) names.push_back(column.name);
    return names;
}

bool chooses_columns(const ReadOptions& options) {
    return !(options.columns.empty() && options.ignore.empty() && options.text.empty() && options.weight.empty());
}

void FileSource::choose_columns(ReadOptions options) {
    if (!chooses_columns(options) && header_.text.empty() && !options.all_cells) return;
    all_cells_ = options.all_cells;
    all_ = std::move(header_);
    for (const std::string& name : all_.names) roles_.push_back({name});
    for (const TextColumn& column : all_.text) roles_.push_back({column.name, Kind::text});
    if (weighted_ && options.weight == "weight" && !all_.find("weight")) options.weight.clear();
    chose_weights_ = !options.weight.empty();
    header_ = assign_roles(roles_, all_.named, options, input_);
    header_.first_index = all_.first_index;
    std::ranges::copy(all_.notes, std::back_inserter(header_.notes));
    std::vector<std::int64_t> positions(columns());
    for (std::int64_t i = 0; i < std::ssize(roles_); ++i) {
        const Column& column = roles_[i];
        if (i >= all_.columns() && (column.role == Role::number || column.role == Role::weight))
            input_.fail("column ", shown(column.name), " holds labels, not numbers");
        if (column.role == Role::number) positions[column.slot] = i;
    }
    checks_->choose(std::move(positions));
}

bool FileSource::read(std::int64_t count, Tile& tile) {
    if (roles_.empty()) return read_all(count, tile);
    precision_.doubles() ? read_chosen<double>(count, tile) : read_chosen<float>(count, tile);
    return tile.rows > 0;
}

template <class Real> void FileSource::read_chosen(std::int64_t count, Tile& tile) {
    clear_tile(tile, header_.text.size());
    TileNumbers<Real>& numbers = tile.numbers<Real>();
    // Few columns may be chosen from many, so the full rows come a few at a time.
    const std::int64_t width = all_.columns(), step = std::max<std::int64_t>(1, (1 << 20) / width);
    const std::int64_t first_row = row_, chosen = columns();
    while (tile.rows < count && read_all(std::min(step, count - tile.rows), full_)) {
        numbers.storage.resize((tile.rows + full_.rows) * chosen);
        for (std::int64_t row = 0; row < full_.rows; ++row, ++tile.rows) {
            if (weighted_ && !chose_weights_) tile.weights.push_back(full_.weights[row]);
            for (std::int64_t i = 0; i < std::ssize(roles_); ++i) {
                const Column& column = roles_[i];
                const Real value = i < width ? full_.numbers<Real>().values[row * width + i] : 0;
                const auto text = [&] {
                    return i >= width ? full_.text[i - width][row] : std::isnan(value) ? "" : to_text(value);
                };
                if (all_cells_) tile.text[tile.text.size() - roles_.size() + i].push_back(text());
                if (column.role == Role::number) {
                    numbers.storage[tile.rows * chosen + column.slot] = value;
                } else if (column.role == Role::text) {
                    tile.text[column.slot].push_back(text());
                } else if (column.role == Role::weight) {
                    tile.weights.push_back(static_cast<float>(value));
                    if (!valid_weight(tile.weights.back()))
                        input_.fail("row ", first_row + tile.rows + 1, ", column ", i + 1, ": ", weight_rule);
                }
            }
        }
    }
    numbers.values = numbers.storage;
}

void clear_tile(Tile& tile, std::size_t text_columns) {
    tile.rows = 0;
    tile.values = {};
    tile.doubles.values = {};
    tile.owner.reset();
    tile.storage.clear();
    tile.doubles.storage.clear();
    tile.weights.clear();
    tile.text.resize(text_columns);
    for (std::vector<std::string>& cells : tile.text) cells.clear();
}

} // namespace tx::io::detail
