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
