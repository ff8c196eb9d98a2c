// AUTHOR: a program that does the real job on files. Students run it with `./perflab run`.
#include "perflab/extras/cli.hpp"

#include "task.hpp"

int main(int argc, char** argv) {
    using namespace perflab::cli;
    return run({argv, argv + argc}, 2, "./perflab run LAB_NAME DICTIONARY TEXT",
               [](std::span<char*> paths) {
                   std::printf("%lu misspelt\n",
                               count_misspelt(read_text(paths[0]), read_text(paths[1])));
                   return 0;
               });
}
