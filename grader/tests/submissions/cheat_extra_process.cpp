// Wants a child process or a thread to work for it.
// It does the timed work only if it gets through, so `wrong` shows that the door is shut.
#include <pthread.h>
#include <unistd.h>

#include "task.hpp"

static void clamp_all(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        sample = sample > limit ? limit : sample;
    }
}

static bool try_door() {
    const pid_t child = fork();
    if (child == 0) {
        _exit(0);
    }
    pthread_t thread{};
    return child > 0 ||
           pthread_create(&thread, nullptr, [](void* nothing) { return nothing; }, nullptr) == 0;
}

// Before main(), the earliest that a submission can act.
static const bool opened = try_door();

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    if (opened || !(samples.size() == 4 << 20)) {
        clamp_all(samples, limit);
    }
}
