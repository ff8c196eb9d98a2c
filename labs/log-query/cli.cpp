// Answers a query over a file of JSON lines. query_text.hpp has the form of a query.
#include "perflab/extras/cli.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <string>

#include "query_text.hpp"
#include "task.hpp"

namespace {

// A solution may trust its log, so the usual ways in which a file is not one are ruled out first.
int open_log(const std::string& path) {
    const int log = open(path.c_str(), O_RDONLY);
    struct stat status{};
    if (log < 0 || fstat(log, &status) < 0 || !S_ISREG(status.st_mode)) {
        throw std::runtime_error("cannot open " + path + " as a regular file");
    }
    if (status.st_size > 1 << 30) {
        throw std::runtime_error(path + " is over the limit of 1 GiB");
    }
    std::ifstream file(path, std::ios::binary);
    std::size_t number = 0;
    for (std::string line; std::getline(file, line);) {
        const std::string place = path + ":" + std::to_string(++number);
        const std::size_t first = line.find_first_not_of(" \t\r");
        if (line.starts_with("\xEF\xBB\xBF") || line.find('\0') != std::string::npos) {
            throw std::runtime_error(place + ": JSON lines must be UTF-8, with no byte order mark");
        }
        if (line.size() > max_line_bytes) {
            throw std::runtime_error(place + ": the line is over the limit of 1 MiB");
        }
        if (first != std::string::npos &&
            (line[first] != '{' || line[line.find_last_not_of(" \t\r")] != '}')) {
            throw std::runtime_error(place + ": the line is not one whole JSON object");
        }
    }
    return log;
}

int answer(std::span<char*> arguments) {
    const Query query = read_query(arguments[1]);
    const std::string table = run_query(open_log(arguments[0]), query);
    std::fwrite(table.data(), 1, table.size(), stdout);
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    return perflab::cli::run(
        {argv, argv + argc}, 2,
        "./perflab run log-query LOG 'where ms > 100 by service measure ms top 5'", answer);
}
