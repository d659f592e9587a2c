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
    return {"model.json", [](const std::string& name) { return std::ranges::count(model_files, name) > 0; }};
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

std::uint32_t checksum(std::string_view bytes, std::uint32_t before) {
    return bytes.empty() ? before : crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void check_model_folder(const std::string& folder) {
    io::check_folder(folder, model_layout());
    std::error_code ignored;
    const auto real = std::filesystem::weakly_canonical(std::filesystem::absolute(folder, ignored), ignored);
    if (std::filesystem::exists(real / "model.json", ignored) && !holds_map(real))
        throw FileError(folder + ": its model.json is not a map's, and would be replaced; choose another folder");
}

void write_model(const std::string& folder, const Model& model, std::int64_t bmus,
                 const std::function<void(const PlacedSink&)>& finish, const std::function<void()>& poll) {
    check_model_folder(folder);
    io::write_folder(folder, model_layout(), [&](const std::string& draft) {
        io::FileWriter file(draft + "/bmus.npy");
        file.write(io::npy_header("<i4", {bmus}));
        std::optional<std::uint32_t> bmus_crc;
        finish([&](const Placed& rows) {
            if (!rows.bmus.empty()) bmus_crc = checksum(bytes_of(rows.bmus), bmus_crc.value_or(0));
            file.write(bytes_of(rows.bmus));
        });
        if (bmus > 0) file.commit();
        io::write_npy(draft + "/codebook.npy", std::span(model.codebook),
                      {model.grid().rows, model.grid().cols, model.features.size()});
        const std::vector<Picture> pictures = draw_all(model, poll);
        for (const Picture& picture : pictures) io::write_file(draft + '/' + picture.name + ".png", picture.png);
        io::write_file(draft + "/report.html", report_page(model, pictures));
        io::write_file(draft + "/model.json", model_json(model, bmus_crc));
    });
}

} // namespace detail
} // namespace tx::som
