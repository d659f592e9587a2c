#include "shell.hpp"

#include <texelate/core/version.hpp>

using test::contains;
using test::shell;

TEST_CASE("help, version and info") {
    const test::Scratch folder;
    CHECK(shell(folder, "texelate --version").out == tx::concat("texelate ", tx::version(), '\n'));
    const test::Outcome help = shell(folder, "texelate reduce --help");
    CHECK(help.status == 0);
    for (const char* words : {"texelate reduce [OPTIONS] OP FILE [FILE2]", "--memory-limit SIZE", "Examples:"})
        CHECK(contains(help.out, words));
    CHECK(contains(shell(folder, "texelate info --backend fragment").out, "Back end: fragment\nfloat64: available"));
    CHECK(contains(shell(folder, "TEXELATE_BACKEND=compute texelate info --json").out, "\"backend\": \"compute\""));
}

TEST_CASE("bash completes commands, operations, flags and their values") {
    const auto completed = [](const std::string& words) {
        return shell({}, "source <(texelate completion bash); COMP_WORDS=(texelate " + words +
                             "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _texelate; echo -n ${COMPREPLY[*]}")
            .out;
    };
    CHECK(completed("re") == "reduce");
    CHECK(completed("reduce arg") == "argmin argmax");
    CHECK(completed("reduce sum a.csv --mem") == "--memory-limit");
    CHECK(completed("info --backend f") == "fragment");
    CHECK(completed("reduce sum a.csv --dtype f") == "float32 float64");
    CHECK(completed("check --only fl") == "float64 float64-math");
    CHECK(completed("reduce sum s").empty()); // bash then offers file names.
}

TEST_CASE("fish completes paths and words, and its descriptions are quoted") {
    const std::string script = shell({}, "texelate completion fish").out;
    for (const char* words : {"-f -a 'train map export cluster'", "-l out -r -d 'The model folder to write'",
                              "-l grid -x -a 'rect hex' -d", "-l json -d", R"(-d 'The file\'s format')"})
        CHECK_MESSAGE(contains(script, words), words);
}

TEST_CASE("a bad command line exits with 2 and names its help, and failed work exits with 1") {
    const std::pair<const char*, const char*> cases[] = {
        {"som", "train, map, export, cluster; see 'texelate som --help'"},
        {"som train a --out b --grid x", "'texelate som train --help'"},
        {"info --json=false", "'texelate info --help'"}};
    for (const auto& [arguments, words] : cases) {
        const test::Outcome outcome = shell({}, tx::concat("texelate ", arguments));
        CHECK(outcome.status == 2);
        CHECK_MESSAGE(contains(outcome.err, words), outcome.err);
    }
    CHECK(shell({}, "texelate reduce sum none.csv").status == 1);
}

TEST_CASE("a repeated flag keeps its last value, and a list keeps each") {
    const std::string line = "printf 'a,[b],c\\n1,2,4\\n' | texelate reduce sum - --axis 0 --axis 1 ";
    CHECK(shell({}, line + "--column '[b]' --column c").out == "6\n");
}

TEST_CASE("reduce gives numpy's answers as JSON, on both back ends") {
    const test::Scratch folder;
    folder.file("v.csv", "3\n0\n-4\n");
    folder.file("m.csv", "a,b,c\n1,2,3\nNA,5,6\n");
    folder.file("odd.csv", "0.1,inf,-inf,1e30\n");
    folder.file("cube.npy", test::npy<std::int32_t>("<i4", {1, 2, 3, 4, 5, 6, INT32_MAX, INT32_MAX}, {2, 2, 2}));
    const std::pair<const char*, const char*> cases[] = {{"sum v.csv", "-1.0"},
                                                         {"norm v.csv --ord 0", "2"},
                                                         {"norm v.csv --ord=-inf", "0.0"},
                                                         {"dot v.csv - < v.csv", "25.0"},
                                                         {"max m.csv --axis 0", "[\"nan\", 5.0, 6.0]"},
                                                         {"argmin m.csv --axis -1 --skip-nan", "[0, 1]"},
                                                         {"var m.csv --column b --ddof 1", "4.5"},
                                                         {"max odd.csv --axis 0", "[0.1, \"inf\", \"-inf\", 1e+30]"},
                                                         {"sum cube.npy --axis 2", "[[3, 7], [11, 4294967294]]"}};
    for (const char* backend : {"fragment", "compute"}) {
        for (const auto& [arguments, result] : cases) {
            const std::string line = tx::concat("texelate reduce ", arguments, " --json --backend ", backend);
            const test::Outcome outcome = shell(folder, line);
            INFO(line, " said: ", outcome.err);
            CHECK(outcome.status == 0);
            CHECK(outcome.out == tx::concat("{\"result\": ", result, "}\n"));
        }
    }
}

TEST_CASE("results go to standard output and notes to standard error") {
    const test::Scratch folder;
    folder.file("t.csv", "name;a;b\nx;1,5;2\ny;2,5;4\n");
    const test::Outcome outcome = shell(folder, "gzip < t.csv | texelate reduce max - --axis 0");
    CHECK(outcome.out == "a\t2.5\nb\t4\n");
    CHECK(outcome.err == "note: standard input: left out of the arithmetic as text: 'name'\n");
}

TEST_CASE("a bad file or flag is a one-line error that writes nothing") {
    const test::Scratch folder;
    folder.file("empty.csv", "");
    folder.file("ragged.csv", "1,2\n3\n");
    folder.file("ok.csv", "1,2\n3,4\n");
    folder.file("huge.csv", "1e39\n");
    folder.file("complex.npy", test::npy<double>("<c16", {1, 2}, {1}));
    const std::pair<const char*, const char*> cases[] = {
        {"", "give one of the commands"},
        {"frobnicate", "frobnicate"},
        {"reduce sum none.csv", "none.csv: cannot open it"},
        {"reduce sum empty.csv --json", "empty.csv: the file is empty"},
        {"reduce sum -", "standard input: the file is empty"},
        {"reduce sum ragged.csv", "ragged.csv, line 2"},
        {"reduce sum", "FILE is required"},
        {"reduce median ok.csv", "'median' is not one of sum, prod"},
        {"reduce sum ok.csv --bogus", "--bogus"},
        {"reduce sum ok.csv --axis 1.5", "--axis: '1.5' is not a whole number"},
        {"reduce sum ok.csv --axis 2", "axis 2"},
        {"reduce sum ok.csv --ord 1", "only for norm"},
        {"reduce norm ok.csv --ord nan", "--ord"},
        {"reduce dot ok.csv", "FILE2"},
        {"reduce sum ok.csv --dtype int8", "'int8' is not one of float32, float64"},
        {"reduce sum complex.npy --dtype float64", "complex.npy: the elements are complex numbers"},
        {"reduce sum huge.csv", "too large for float32, which ends at 3.4e38; give --dtype float64"},
        {"reduce sum ok.csv --delimiter 2", "the delimiter cannot be"},
        {"reduce sum ok.csv --memory-limit lots", "such as 8M"},
        {"reduce sum ok.csv --backend cuda", "'cuda' is not one of auto"},
        {"reduce sum ok.csv > /dev/full", "standard output: cannot write it"},
        {"info --device 999", "999"}};
    for (const auto& [arguments, words] : cases) test::check_fails(folder, tx::concat("texelate ", arguments), words);
}

TEST_CASE("Ctrl-C stops a run that is waiting for input") {
    // Opening the pipe for writing returns only once the command has opened it too.
    const test::Outcome outcome =
        shell({}, "mkfifo pipe; texelate reduce sum pipe & exec 3> pipe; kill -INT $!; exec 3>&-; wait $!");
    CHECK(outcome.status == 130);
    CHECK(outcome.err == "texelate: interrupted\n");
}

TEST_CASE("peak memory stays flat when the file grows tenfold") {
    // AddressSanitizer's quarantine would hold on to every tile that was freed.
    const std::string line =
        "ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=0 texelate reduce sum --json --memory-limit 8M ";
    const test::Scratch folder;
    const auto peak = [&](const std::string& name, std::int64_t rows) {
        tx::io::FileWriter file(folder / name);
        const bool csv = name.ends_with(".csv");
        if (!csv) file.write(tx::io::npy_header("<f4", {rows, 4}));
        std::string block = csv ? "" : test::bytes_of(std::vector<float>(4000, 1));
        while (block.size() < 8000) block += "1,1,1,1\n";
        for (std::int64_t row = 0; row < rows; row += 1000) file.write(block);
        file.commit();
        const test::Outcome outcome = shell(folder, line + name);
        CHECK(std::stod(outcome.out.substr(11)) == 4 * rows);
        return outcome.peak_memory;
    };
    for (const char* name : {"x.npy", "x.csv"}) {
        const std::int64_t small = peak(name, 300'000);
        CHECK(peak(name, 3'000'000) < small + small / 5);
    }
}

TEST_CASE("bench measures each job on the back end that it is given") {
    const test::Scratch folder;
    const test::Outcome outcome = test::shell(folder, "texelate bench --backend fragment --json");
    CHECK(outcome.status == 0);
    for (const char* words : {"sum of 1024 floats", "SOM epoch", "\"seconds\"", "fragment"})
        CHECK(test::contains(outcome.out, words));
    CHECK(!test::contains(outcome.out, "compute"));
}
