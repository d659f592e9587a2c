#include <texelate/som/detail/folder.hpp>

#include <texelate/core/text.hpp>
#include <texelate/io/npy.hpp>
#include <texelate/som/detail/pictures.hpp>

#include <zlib.h>

#include <filesystem>

namespace tx::som {
namespace {

constexpr const char* model_files[] = {"model.json", "codebook.npy", "bmus.npy",     "report.html",    "umatrix.png",
                                       "labels.png", "hits.png",     "clusters.png", "components.png", "training.png"};

io::FolderLayout model_layout() {
    return {"model.json", [](const std::string& name) {
                return std::find(std::begin(model_files), std::end(model_files), name) != std::end(model_files);
            }};
}

/// Other programs call their files model.json too. A map's may be damaged, or of a later format, so it is not parsed.
bool holds_map(const std::filesystem::path& folder) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(folder / "model.json", ignored)) return false;
    const std::string text = io::read_file((folder / "model.json").string());
    return text.find("\"format_version\"") != std::string::npos && text.find("\"node_umatrix\"") != std::string::npos;
}

} // namespace

void check_not_in_model(const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    // A model's file may be a link to somewhere else, and another name may be a link to a model's file.
    for (const fs::path& file :
         {fs::absolute(path, ignored), fs::weakly_canonical(fs::absolute(path, ignored), ignored)})
        for (const char* name : model_files)
            if (const fs::path own = file.parent_path() / name;
                (own == file || fs::equivalent(own, file, ignored)) && holds_map(file.parent_path()))
                throw FileError(concat(path, ": this would replace ", name, " of the model in ",
                                       file.parent_path().string(), "; choose another name"));
}

namespace detail {

Checksum& Checksum::add(std::string_view bytes) {
    if (!bytes.empty()) value = crc32_z(value, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    return *this;
}

void check_model_folder(const std::string& folder) {
    io::check_folder(folder, model_layout());
    std::error_code ignored;
    const auto real = std::filesystem::weakly_canonical(std::filesystem::absolute(folder, ignored), ignored);
    if (std::filesystem::exists(real / "model.json", ignored) && !holds_map(real))
        throw FileError(folder + ": its model.json is not a map's, and would be replaced; choose another folder");
}

void write_model_folder(const std::string& folder, const std::function<void(const std::string&)>& fill) {
    check_model_folder(folder);
    io::write_folder(folder, model_layout(), fill);
}

void write_model_files(const Model& model, std::optional<Checksum> bmus, const std::string& draft,
                       const std::function<void()>& poll) {
    io::write_npy(draft + "/codebook.npy", std::span(model.codebook),
                  {model.grid().rows, model.grid().cols, model.features.size()});
    const std::vector<Picture> pictures = draw_all(model, poll);
    for (const Picture& picture : pictures) io::write_file(draft + '/' + picture.name + ".png", picture.png);
    io::write_file(draft + "/report.html", report_page(model, pictures));
    io::write_file(draft + "/model.json", model_json(model, bmus));
}

} // namespace detail
} // namespace tx::som
