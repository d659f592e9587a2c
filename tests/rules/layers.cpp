// The rules of the source tree that a compiler does not check.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr const char* libraries[] = {"stream", "toolkit", "linalg", "fft", "ndimage",
                                     "signal", "stats",   "image",  "som"};

fs::path source_root() { return fs::exists(TEXELATE_SOURCE_DIR) ? fs::path(TEXELATE_SOURCE_DIR) : fs::current_path(); }

std::vector<std::string> includes_of(const fs::path& file) {
    std::vector<std::string> found;
    std::ifstream in(file);
    for (std::string line; std::getline(in, line);)
        if (line.starts_with("#include ")) found.push_back(line.substr(10, line.find_first_of(">\"", 10) - 10));
    return found;
}

/// The folder under src/texelate that an include names, or nothing. Each family of operations is a layer of its own.
std::string layer_of(const std::string& include) {
    const std::size_t slash = include.find('/', include.starts_with("texelate/ops/") ? 13 : 9);
    return include.starts_with("texelate/") && slash != std::string::npos ? include.substr(9, slash - 9) : "";
}

bool is_gl_header(const std::string& include) { return include.starts_with("glad/") || include.starts_with("GLFW/"); }

std::vector<fs::path> sources_under(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder))
        if (entry.path().extension() == ".cpp" || entry.path().extension() == ".hpp") files.push_back(entry.path());
    return files;
}

/// Every header that a file includes, directly or not.
void gather_includes(const fs::path& file, std::set<std::string>& all) {
    for (const std::string& include : includes_of(file))
        if (all.insert(include).second && include.starts_with("texelate/"))
            gather_includes(source_root() / "src" / include, all);
}

bool is_internal(const std::string& include) {
    const std::set<std::string> internal{"kernel", "compile", "gl"};
    return internal.contains(layer_of(include)) || include == "texelate/runtime/engine.hpp" ||
           include == "texelate/graph/node.hpp";
}

} // namespace

TEST_CASE("each layer includes only the layers that it may use") {
    std::map<std::string, std::set<std::string>> allowed{
        {"core", {}},
        {"io", {"core"}},
        {"plot", {"core"}},
        {"kernel", {"core"}},
        {"graph", {"core", "kernel"}},
        {"compile", {"core", "kernel", "graph"}},
        {"gl", {"core"}},
        {"runtime", {"core", "kernel", "graph", "compile", "gl"}},
        {"array", {"core", "kernel", "graph", "compile", "runtime"}},
        {"stream", {"core", "io", "runtime", "array"}},
        {"toolkit", {"core", "runtime", "array"}},
        {"linalg", {"core", "io", "runtime", "array", "toolkit"}},
        {"fft", {"core", "array", "toolkit"}},
        {"ndimage", {"core", "array", "toolkit"}},
        {"signal", {"core", "array", "toolkit", "ndimage"}},
        {"stats", {"core", "array", "toolkit"}},
        {"image", {"core", "io", "plot", "array", "toolkit"}},
        {"som", {"core", "io", "plot", "runtime", "array", "stream"}},
    };
    std::set<std::string> earlier = allowed["array"];
    earlier.insert("array");
    for (const char* family : {"ops/reduce", "ops/sort", "ops/scan", "ops/scatter", "ops/matmul", "ops/factor",
                               "ops/fourier", "ops/window", "ops/nearest"}) {
        allowed[family] = earlier;
        earlier.insert(family);
        for (const char* user : libraries) allowed[user].insert(family);
    }
    const fs::path library = source_root() / "src/texelate";
    const std::vector<fs::path> files = sources_under(library);
    REQUIRE(files.size() > 50);
    for (const fs::path& file : files) {
        if (file.parent_path() == library) continue;
        const std::string layer = layer_of(file.lexically_relative(library.parent_path()).generic_string());
        REQUIRE_MESSAGE(allowed.contains(layer), layer, " is not a known layer");
        for (const std::string& include : includes_of(file)) {
            INFO(file.string(), " includes ", include);
            const std::string used = layer_of(include);
            CHECK((used.empty() || used == layer || allowed.at(layer).contains(used)));
            CHECK((!is_gl_header(include) || layer == "gl"));
            CHECK(include != "texelate/texelate.hpp");
            CHECK(!include.starts_with(".."));
        }
    }
}

TEST_CASE("the public header brings in no GL and no internals") {
    std::set<std::string> all;
    gather_includes(source_root() / "src/texelate/texelate.hpp", all);
    CHECK(all.contains("texelate/array/array.hpp"));
    for (const std::string& include : all) CHECK_MESSAGE(!(is_gl_header(include) || is_internal(include)), include);
}

TEST_CASE("what is built on the array API does not reach beneath it") {
    std::vector<std::string> folders{"src/cli", "demos", "bench"};
    for (const char* name : libraries) folders.push_back(std::string("src/texelate/") + name);
    for (const std::string& folder : folders) {
        for (const fs::path& file : sources_under(source_root() / folder)) {
            std::set<std::string> all;
            gather_includes(file, all);
            for (const std::string& include : all)
                CHECK_MESSAGE(!is_internal(include), file.string(), " reaches ", include);
        }
    }
}
