#include "files.hpp"

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>

namespace {

const tx::io::FolderLayout model_layout{"model.json", [](const std::string& name) { return name.ends_with(".npy"); }};

void write_model(
    const std::string& path, const std::string& content, const std::function<void()>& midway = [] {}) {
    tx::io::write_folder(path, model_layout, [&](const std::string& draft) {
        tx::io::write_file(draft + "/model.json", content.substr(0, 3));
        midway();
        tx::io::write_file(draft + "/codebook.npy", content);
    });
}

/// Runs `work` in a process of its own, and returns 1 for a FileError, minus the signal that killed it, or 0.
int in_child(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        try {
            work();
        } catch (const tx::FileError&) {
            _exit(1);
        }
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

/// From now on the disk is full for any file of more than 1,000 bytes.
void fill_the_disk() {
    const rlimit limit{1000, 1000};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
}

} // namespace

TEST_CASE("a full disk or a kill leaves the earlier file whole") {
    const test::Scratch scratch;
    const std::string path = scratch.file("out.csv", "old");
    for (const int bytes : {2000, 100'000}) { // The first fails only when it is flushed.
        CHECK(in_child([&] {
                  fill_the_disk();
                  tx::io::write_file(path, std::string(bytes, 'x'));
              }) == 1);
    }
    CHECK(scratch.listing() == "out.csv");
    CHECK(in_child([&] {
              tx::io::FileWriter file(path);
              file.write(std::string(100'000, 'x'));
              raise(SIGKILL);
          }) == -SIGKILL);
    CHECK(tx::io::read_file(path) == "old");
    tx::io::write_file(path, "new");
    CHECK(tx::io::read_file(path) == "new");
    CHECK(scratch.listing() == "out.csv");
}

TEST_CASE("a full disk or a kill leaves the earlier folder whole") {
    const test::Scratch scratch;
    const std::string path = scratch / "m", whole = "m m/codebook.npy m/model.json";
    const auto full = [&] { write_model(path, std::string(5000, 'x'), fill_the_disk); };
    const auto killed = [&] { write_model(path, "bad", [] { raise(SIGKILL); }); };
    CHECK(in_child(full) == 1);
    CHECK(scratch.listing().empty());
    CHECK(in_child(killed) == -SIGKILL);
    CHECK_FALSE(std::filesystem::exists(path));
    write_model(path, "old");
    CHECK(in_child(full) == 1);
    CHECK(scratch.listing() == whole);
    CHECK(in_child(killed) == -SIGKILL);
    CHECK(tx::io::read_file(path + "/model.json") + tx::io::read_file(path + "/codebook.npy") == "oldold");
    write_model(path + '/', "new");
    CHECK(tx::io::read_file(path + "/model.json") + tx::io::read_file(path + "/codebook.npy") == "newnew");
    CHECK(scratch.listing() == whole);
}

TEST_CASE("the user's files in a folder are kept") {
    const test::Scratch scratch;
    std::filesystem::create_directories(scratch / "m/plots");
    scratch.file("m/plots/a.txt", "mine");
    scratch.file("m/data.npy", "mine");
    test::check_throws<tx::FileError>([&] { write_model(scratch / "m", "one"); }, "data.npy is someone else's");
    std::filesystem::rename(scratch / "m/data.npy", scratch / "m/data.csv");
    write_model(scratch / "m", "one");
    scratch.file("m/stale.npy", "from an earlier model");
    std::filesystem::create_directory_symlink("m", scratch / "link");
    write_model(scratch / "link", "two");
    CHECK(tx::io::read_file(scratch / "m/model.json") == "two");
    CHECK(in_child([&] {
              std::filesystem::current_path(scratch / "m");
              write_model(".", "six");
              tx::io::read_file("model.json");
          }) == 0);
    CHECK(tx::io::read_file(scratch / "m/model.json") == "six");
    CHECK(scratch.listing() == "link m m/codebook.npy m/data.csv m/model.json m/plots m/plots/a.txt");
}

TEST_CASE("a place that cannot be written is found before the work, and checking leaves nothing") {
    const test::Scratch scratch;
    const std::string file = scratch.file("file", "x");
    tx::io::check_folder(scratch / "a/b/c", model_layout);
    for (const std::string& path : {file, file + "/m"})
        test::check_throws<tx::FileError>([&] { tx::io::check_folder(path, model_layout); }, "is a file");
    test::check_throws<tx::FileError>([&] { tx::io::FileWriter out(scratch / "a/b.csv"); }, "b.csv: cannot write it");
    test::check_throws<tx::FileError>([&] { tx::io::FileWriter out(scratch / ""); }, "cannot write it");
    CHECK(scratch.listing() == "file");
    write_model(scratch / "a/b", "one");
    CHECK(tx::io::read_file(scratch / "a/b/model.json") == "one");
}

TEST_CASE("a CSV field stays text in a spreadsheet") {
    const std::pair<const char*, const char*> cases[] = {{"setosa", "setosa"},
                                                         {"", ""},
                                                         {"a,\"b\"", "\"a,\"\"b\"\"\""},
                                                         {"=1+1", "'=1+1"},
                                                         {" =A1", "\"' =A1\""},
                                                         {"@x", "'@x"},
                                                         {"-1+2", "'-1+2"},
                                                         {"x;=A1", "\"x;=A1\""},
                                                         {"-1.5", "-1.5"},
                                                         {"a\nb", "\"a\nb\""}};
    for (const auto& [text, field] : cases) CHECK(tx::io::csv_field(text) == field);
}
