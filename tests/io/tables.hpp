// Tables as short strings, so that a test can state a whole result on one line.
#pragma once

#include "files.hpp"

#include <texelate/io/tiles.hpp>

namespace test {

/// "a,b: 1 2 / 3 4 | label: x,y", with the names only if the file gave them.
inline std::string describe(const tx::Table& table) {
    std::string text;
    for (const std::string& name : table.names)
        if (table.named) text += name + (&name == &table.names.back() ? ": " : ",");
    for (std::size_t i = 0; i < table.values.size(); ++i)
        text += tx::concat(i == 0 ? "" : i % table.columns() == 0 ? " / " : " ", table.values[i]);
    if (!table.weights.empty()) text += " | weights";
    for (const float weight : table.weights) text += tx::concat(' ', weight);
    for (const tx::TextColumn& column : table.text) {
        text += " | " + column.name + ": ";
        for (const std::string& cell : column.values) text += cell + (&cell == &column.values.back() ? "" : ",");
    }
    return text;
}

/// The table in the bytes, or the message of the error.
inline std::string parsed(const std::string& bytes, const tx::io::ReadOptions& options = {},
                          const std::string& name = "t") {
    try {
        return describe(tx::io::parse_table(bytes, name, options));
    } catch (const tx::Error& error) {
        return error.what();
    }
}

inline void check_rejected(const std::string& bytes, const std::string& words, const tx::io::ReadOptions& options = {},
                           const std::string& name = "t") {
    check_throws<tx::FileError>([&] { tx::io::parse_table(bytes, name, options); }, words);
}

inline std::string notes_of(const std::string& bytes, const tx::io::ReadOptions& options = {},
                            const std::string& name = "t") {
    std::string text;
    for (const std::string& note : tx::io::parse_table(bytes, name, options).notes) text += note + '\n';
    return text;
}

} // namespace test
