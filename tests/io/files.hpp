// Scratch folders and sample files for the suites that read and write.
#pragma once

#include "support/gpu.hpp"

#include <texelate/core/text.hpp>
#include <texelate/io/npy.hpp>
#include <texelate/io/write.hpp>

#include <filesystem>
#include <set>

#include <unistd.h>

namespace test {

/// A folder that is removed with everything in it.
class Scratch {
public:
    Scratch() : path_((std::filesystem::temp_directory_path() / "texelate-test-XXXXXX").string()) {
        REQUIRE(mkdtemp(path_.data()) != nullptr);
    }
    ~Scratch() { std::filesystem::remove_all(path_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    std::string operator/(const std::string& name) const { return path_ + '/' + name; }

    /// Makes a file and returns its path.
    std::string file(const std::string& name, std::string_view bytes) const {
        std::FILE* const out = std::fopen((*this / name).c_str(), "wb");
        REQUIRE(out != nullptr);
        std::fwrite(bytes.data(), 1, bytes.size(), out);
        std::fclose(out);
        return *this / name;
    }

    /// Everything below the folder, hidden or not, in order and split by spaces.
    std::string listing() const {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(path_))
            names.insert(entry.path().string().substr(path_.size() + 1));
        std::string text;
        for (const std::string& name : names) text += (text.empty() ? "" : " ") + name;
        return text;
    }

private:
    std::string path_;
};

template <class T> std::string bytes_of(const std::vector<T>& values) {
    return values.empty() ? "" : std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

/// The bytes of a .npy file.
template <class T> std::string npy(const char* type, const std::vector<T>& values, const tx::Shape& shape) {
    return tx::io::npy_header(type, shape) + bytes_of(values);
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

inline bool contains(const std::string& text, const std::string& words) {
    return text.find(words) != std::string::npos;
}

} // namespace test
