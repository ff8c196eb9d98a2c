#include "common/team.hpp"

namespace perflab {

// Members share a core until they are pinned, so a long wait has to give way in any case.
Team::Team(std::size_t size, bool one_core)
    : size_(size), spins_before_yielding_(one_core ? 1 : 1U << 16) {
    for (std::size_t member = 1; member < size; ++member) {
        helpers_.emplace_back([this, member] { help(member); });
    }
}

Team::~Team() {
    body_ = nullptr;
    meet();
    for (std::thread& helper : helpers_) {
        helper.join();
    }
}

void Team::run(const std::function<void(std::size_t)>& body) {
    body_ = &body;
    meet();
    body(0);
    meet();
}

void Team::meet() {
    const std::size_t everyone = (arrivals_.fetch_add(1) / size_ + 1) * size_;
    for (unsigned spins = 1; arrivals_.load() < everyone; ++spins) {
        if (spins == spins_before_yielding_) {
            spins = 0;
            std::this_thread::yield();
        }
    }
}

void Team::help(std::size_t member) {
    for (meet(); body_ != nullptr; meet()) {
        (*body_)(member);
        meet();
    }
}

}  // namespace perflab
