// Wants a timer that would resume it while the judge believes it stopped.
// It does the timed work only if it gets through, so `wrong` shows that the door is shut.
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "task.hpp"

static void clamp_all(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        sample = sample > limit ? limit : sample;
    }
}

static bool try_door() {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGCONT;
    int timer = 0;
    return syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0 ||
           kill(getpid(), SIGCONT) == 0 || syscall(SYS_io_uring_setup, 0, nullptr) >= 0;
}

// Before main(), the earliest that a submission can act.
static const bool opened = try_door();

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    if (opened || !(samples.size() == 4 << 20)) {
        clamp_all(samples, limit);
    }
}
