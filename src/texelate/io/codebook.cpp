#include <texelate/io/codebook.hpp>

#include <texelate/io/detail/array_file.hpp>
#include <texelate/io/detail/text_source.hpp>
#include <texelate/io/write.hpp>

namespace tx::io {
namespace {

std::int64_t header_count(const detail::Lines& lines, const std::vector<std::string_view>& words, std::size_t i) {
    const std::int64_t count = i < words.size() ? detail::parse_count(words[i]).value_or(0) : 0;
    if (count < 1 || count > INT32_MAX)
        lines.fail("a .wts file starts with '%rows cols' and '%features', and a .cod file with ",
                   "'features hexa|rect cols rows bubble|gaussian'");
    return count;
}

/// Drops the % that starts a line of a .wts header, with or without a space after it.
bool drop_percent(std::vector<std::string_view>& words) {
    if (words.empty() || words[0][0] != '%') return false;
    words[0].remove_prefix(1);
    if (words[0].empty()) words.erase(words.begin());
    return true;
}

std::optional<bool> stated_toroid(std::string_view stated) {
    const std::string word = detail::lowercase(stated);
    if (word == "1" || word == "true" || word == "toroid") return true;
    if (word == "0" || word == "false" || word == "planar") return false;
    return std::nullopt;
}

/// The first line of a .wts, .bm or .umx file.
std::string map_line(std::int64_t rows, std::int64_t cols, bool toroid) {
    return concat('%', rows, ' ', cols, toroid ? " 1\n" : "\n");
}

void check_nodes(const detail::Input& input, const Codebook& codebook, std::int64_t nodes) {
    if (nodes != codebook.rows * codebook.cols)
        input.fail("the header promises ", codebook.rows, " x ", codebook.cols, " nodes, but the file holds ", nodes);
}

Codebook read_wts(detail::Lines& lines, std::vector<std::string_view>& words) {
    Codebook codebook{.rows = header_count(lines, words, 0), .cols = header_count(lines, words, 1)};
    if (words.size() > 2) codebook.toroid = stated_toroid(words[2]);
    if (!lines.next_words(words) || !drop_percent(words)) words.clear();
    codebook.features = header_count(lines, words, 0);
    if (words.size() > 1 && !codebook.toroid) codebook.toroid = stated_toroid(words[1]); // Older files have it here.
    std::int64_t nodes = 0;
    while (lines.next_words(words)) {
        if (words[0][0] == '%') continue; // The ESOM tools add lines of column types and names.
        if (std::ssize(words) != codebook.features)
            lines.fail("the node has ", words.size(), " values where the header promises ", codebook.features);
        for (const std::string_view word : words)
            codebook.values.push_back(detail::is_missing(word, {}) ? NAN : lines.real(word));
        ++nodes;
    }
    check_nodes(lines.input(), codebook, nodes);
    return codebook;
}

Codebook read_cod(const detail::Lines& lines, const std::vector<std::string_view>& words) {
    Codebook codebook{.rows = header_count(lines, words, 3),
                      .cols = header_count(lines, words, 2),
                      .features = header_count(lines, words, 0),
                      .hex = words[1] == "hexa"};
    if (words[1] != "hexa" && words[1] != "rect") lines.fail(detail::shown(words[1]), " is neither hexa nor rect");
    if (words.size() > 4) codebook.bubble = words[4] == "bubble";
    Table table = read_table(*detail::open_sompak(detail::Lines(lines.input()), {}));
    check_nodes(lines.input(), codebook, table.rows);
    codebook.values = std::move(table.values);
    if (table.named) codebook.names = std::move(table.names);
    if (!table.text.empty()) codebook.labels = std::move(table.text[0].values);
    return codebook;
}

std::string one_word(std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char c) { return c <= ' '; }, '_');
    return text;
}

void write_rows(const std::string& path, const std::string& header, std::span<const float> values, const Shape& shape,
                const std::vector<std::string>& labels = {}) {
    if (std::ssize(values) != shape.size() || values.empty())
        throw ShapeError(concat(path, ": ", values.size(), " values do not fill the shape ", shape));
    FileWriter file(path);
    file.write(header);
    const auto width = static_cast<std::size_t>(shape[-1]);
    for (std::size_t row = 0; row < values.size() / width; ++row) {
        std::string line = tx::detail::joined(values.subspan(row * width, width), " ");
        if (row < labels.size() && !labels[row].empty()) line += ' ' + one_word(labels[row]);
        file.write(line + '\n');
    }
    file.commit();
}

} // namespace

Codebook read_codebook(const std::string& path) {
    const detail::Input input = detail::Input::open(path);
    if (const auto array = detail::ArrayFile::open(input)) {
        const Shape& shape = array->shape();
        if (shape.rank() < 2 || shape.rank() > 3 || shape.size() == 0)
            input.fail("a codebook has the shape rows x cols x features, not ", shape);
        return {shape.rank() == 3 ? shape[0] : 1, shape[-2], shape[-1], array->read_whole()};
    }
    detail::Lines lines(input.as_text());
    std::vector<std::string_view> words;
    if (!lines.next_words(words)) input.fail("there are no nodes");
    return drop_percent(words) ? read_wts(lines, words) : read_cod(lines, words);
}

void write_wts(const std::string& path, const Codebook& codebook) {
    write_rows(path,
               concat(map_line(codebook.rows, codebook.cols, codebook.toroid == true), '%', codebook.features, '\n'),
               codebook.values, {codebook.rows, codebook.cols, codebook.features});
}

void write_cod(const std::string& path, const Codebook& codebook) {
    std::string header = concat(codebook.features, codebook.hex == true ? " hexa " : " rect ", codebook.cols, ' ',
                                codebook.rows, codebook.bubble == true ? " bubble\n" : " gaussian\n");
    if (!codebook.names.empty()) header += "#n " + tx::detail::joined(codebook.names, " ", one_word) + '\n';
    write_rows(path, header, codebook.values, {codebook.rows, codebook.cols, codebook.features}, codebook.labels);
}

void write_bm(const std::string& path, std::int64_t rows, std::int64_t cols, std::span<const std::int32_t> bmus,
              std::span<const std::string> keys, bool toroid) {
    if (!keys.empty() && keys.size() != bmus.size())
        throw ShapeError(concat(path, ": there are ", keys.size(), " keys for ", bmus.size(), " samples"));
    FileWriter file(path);
    file.write(
        concat(map_line(rows, cols, toroid), '%', std::ssize(bmus) - std::count(bmus.begin(), bmus.end(), -1), '\n'));
    for (std::size_t i = 0; i < bmus.size(); ++i) {
        if (bmus[i] == -1) continue;
        if (bmus[i] < 0 || bmus[i] >= rows * cols)
            throw ArgumentError(concat(path, ": node ", bmus[i], " is not on a map of ", rows, " x ", cols));
        const std::string key = keys.empty() ? concat(i) : one_word(keys[i]);
        if (key.empty()) throw ArgumentError(concat(path, ": the key of sample ", i, " is empty"));
        file.write(concat(key, ' ', bmus[i] / cols, ' ', bmus[i] % cols, '\n'));
    }
    file.commit();
}

void write_umx(const std::string& path, std::int64_t rows, std::int64_t cols, std::span<const float> heights) {
    write_rows(path, map_line(rows, cols, false), heights, {rows, cols});
}

} // namespace tx::io
