#include "program.hpp"

int main(int argc, char** argv) {
    using namespace tx::cli;
    const auto program = make_program("texelate", "Reductions and self-organizing maps on any GPU, through OpenGL.",
                                      {"texelate info", "texelate reduce mean data.csv --axis 0",
                                       "texelate som train data.csv --out model", "texelate reduce --help"});
    add_info_command(*program);
    add_check_command(*program);
    add_reduce_command(*program);
    add_som_commands(*program);
    add_bench_command(*program);
    add_completion_command(*program);
    return run(*program, argc, argv);
}
