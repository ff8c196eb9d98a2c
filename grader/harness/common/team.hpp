#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

namespace perflab {

// The calling thread and size - 1 helpers, which start each job together. Helpers spin between
// jobs: waking from sleep takes long enough for one thread to run much of a job alone.
class Team {
public:
    // If the members will have to share one core, spinning would only waste it.
    explicit Team(std::size_t size, bool one_core = false);
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    std::size_t size() const { return size_; }
    void run(const std::function<void(std::size_t)>& body);

private:
    void meet();
    void help(std::size_t member);

    std::size_t size_;
    unsigned spins_before_yielding_;
    const std::function<void(std::size_t)>* body_ = nullptr;
    std::atomic<std::size_t> arrivals_{0};
    std::vector<std::thread> helpers_;
};

}  // namespace perflab
