// What the command makes of awkward files.
#include "shell.hpp"

#include <numeric>

using test::contains;
using test::shell;

TEST_CASE("reduce keeps the digits of large numbers, or says that they are lost") {
    const test::Scratch folder;
    std::vector<std::int32_t> stamps(60);
    std::iota(stamps.begin(), stamps.end(), 1'700'000'000);
    folder.file("stamps.npy", test::npy("<i4", stamps, {60}));
    folder.file("close.csv", "10000000.1\n10000000.3\n");
    folder.file("close.npy", test::npy<double>("<f8", {10000000.1, 10000000.3}, {2}));
    folder.file("plain.npy", test::npy<double>("<f8", {0.1, 0.3}, {2}));
    for (const char* backend : {"fragment", "compute"}) {
        const std::string line = tx::concat("texelate reduce std --backend ", backend, ' ');
        for (const char* exact : {"stamps.npy", "stamps.npy --missing -999"}) {
            const test::Outcome outcome = shell(folder, line + exact);
            CHECK(outcome.out.starts_with("17.318"));
            CHECK(outcome.err.empty());
        }
        for (const char* rounded : {"close.csv", "close.npy", "stamps.npy --float", "stamps.npy --column 1"})
            CHECK(contains(shell(folder, line + rounded).err, "digits are lost in column '1'"));
        CHECK(shell(folder, line + "plain.npy").err.empty());
    }
}

TEST_CASE("--dtype float64 keeps the digits that float32 loses, and prints them all") {
    const test::Scratch folder;
    std::string close = "10000000.2\n";
    for (int i = 0; i < 500; ++i) close += "10000000.1\n10000000.3\n";
    folder.file("close.csv", close);
    for (const char* backend : {"fragment", "compute"}) {
        const test::Outcome outcome =
            shell(folder, tx::concat("texelate reduce std close.csv --ddof 1 --dtype float64 --backend ", backend));
        CHECK(std::abs(std::stod(outcome.out) - 0.1) < 1e-9);
        CHECK(outcome.err.empty());
    }
    CHECK(contains(shell(folder, "texelate reduce std close.csv --ddof 1").err, "give --dtype float64"));

    folder.file("t.csv", "a,b\n0.1,1e300\n0.2,1e300\n");
    folder.file("big.npy", test::npy<std::int64_t>("<i8", {(1LL << 53) + 1, 1LL << 53}, {2}));
    const std::pair<const char*, const char*> cases[] = {
        {"sum t.csv --axis 0", "a\t0.30000000000000004\nb\t2e+300\n"},
        {"sum t.csv --axis 0 --json", "{\"result\": [0.30000000000000004, 2e+300]}\n"},
        {"sum t.csv --axis 1 --column a", "0.1\n0.2\n"},
        {"sum big.npy", "18014398509481985\n"},
        {"sum big.npy --float", "18014398509481984\n"}};
    for (const auto& [arguments, out] : cases)
        CHECK(shell(folder, tx::concat("texelate reduce --dtype float64 ", arguments)).out == out);
    CHECK(contains(shell(folder, "printf '1e308\\n1e308' | texelate reduce sum - --dtype float64").err,
                   "float64's 1.8e308"));
}

TEST_CASE("the flags for reading reach the reader") {
    const test::Scratch folder;
    folder.file("marked.csv", "10\n11\n-999.0\n");
    folder.file("marked.npy", test::npy<std::int32_t>("<i4", {10, 11, -999}, {3}));
    folder.file("gap.csv", "a,b\n1,2\n,\n3,4\n");
    folder.file("russian.csv", "\xD0\xEE\xF1\xF2\n5\n");
    folder.file("tabs.txt", "1\t\t2\n3\t4\t\n");
    const std::pair<const char*, const char*> cases[] = {{"sum marked.csv --missing -999 --skip-nan", "21\n"},
                                                         {"sum marked.npy --missing -999 --skip-nan", "21\n"},
                                                         {"sum gap.csv --axis 1 --keep-empty-rows", "3\nnan\n7\n"},
                                                         {"sum russian.csv --axis 0 --encoding cp1251", "Рост\t5\n"},
                                                         {"sum tabs.txt --axis 0 --delimiter tabs", "4\n6\n"}};
    for (const char* backend : {"fragment", "compute"})
        for (const auto& [arguments, out] : cases)
            CHECK(shell(folder, tx::concat("texelate reduce ", arguments, " --backend ", backend)).out == out);
    test::check_fails(folder, "texelate reduce sum gap.csv --encoding klingon", "--encoding: unknown encoding");
}

TEST_CASE("messages are UTF-8 when the arguments are Latin-1") {
    const test::Scratch folder;
    folder.file("caf\xE9.csv", "Ж,a\nx,1\n");
    CHECK(shell(folder, "texelate reduce sum caf*").err == "note: café.csv: left out of the arithmetic as text: 'Ж'\n");
    test::check_fails(folder, "texelate reduce sum th\xE9.csv", "thé.csv: cannot open it");
    test::check_fails(folder, "texelate reduce m\xE9\x64ian caf*", "'médian' is not one of");
}
