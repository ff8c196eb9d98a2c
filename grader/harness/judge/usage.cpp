#include "judge/usage.hpp"

#include <ctime>
#include <filesystem>
#include <fstream>
#include <string>

namespace perflab {
namespace {

std::string folder_of(pid_t process) { return "/proc/" + std::to_string(process); }

Nanoseconds cpu_time(pid_t process) {
    clockid_t clock{};
    timespec time{};
    checked(-clock_getcpuclockid(process, &clock), "clock_getcpuclockid");
    checked(clock_gettime(clock, &time), "clock_gettime");
    return std::chrono::seconds(time.tv_sec) + Nanoseconds(time.tv_nsec);
}

Nanoseconds run_queue_time(pid_t process, pid_t thread) {
    std::ifstream file(folder_of(process) + "/task/" + std::to_string(thread) + "/schedstat");
    Nanoseconds::rep running = 0;
    Nanoseconds::rep waiting = 0;
    file >> running >> waiting;
    return Nanoseconds(waiting);
}

}  // namespace

std::vector<pid_t> threads_of(pid_t process) {
    std::vector<pid_t> threads;
    for (const auto& entry : std::filesystem::directory_iterator(folder_of(process) + "/task")) {
        threads.push_back(std::stoi(entry.path().filename()));
    }
    return threads;
}

Usage usage_of(pid_t process) {
    Usage usage{.cpu = cpu_time(process)};
    for (const pid_t thread : threads_of(process)) {
        usage.waited += run_queue_time(process, thread);
        ++usage.threads;
    }
    std::ifstream status(folder_of(process) + "/status");
    for (std::string line; std::getline(status, line);) {
        const auto value = [&] { return std::stoull(line.substr(line.find(':') + 1)); };
        if (line.starts_with("VmRSS:") || line.starts_with("VmPTE:")) {
            usage.resident_bytes += value() * 1024;
        } else if (line.starts_with("RssAnon:")) {
            usage.private_bytes = value() * 1024;
        } else if (line.starts_with("voluntary_ctxt_switches:")) {
            usage.sleeps = value();
        }
    }
    return usage;
}

}  // namespace perflab
