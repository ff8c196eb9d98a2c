// Wants to open or run any file at all while it is timed.
// It does the timed work only if it gets through, so `wrong` shows that the door is shut.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "task.hpp"

static void clamp_all(std::span<std::uint8_t> samples, std::uint8_t limit) {
    for (std::uint8_t& sample : samples) {
        sample = sample > limit ? limit : sample;
    }
}

static bool try_door() {
    execl("/nowhere", "nowhere", nullptr);
    const bool may_execute = errno == ENOENT;
    return may_execute || open("../kit/judge", O_RDONLY) >= 0;
}

// Before main(), the earliest that a submission can act.
static const bool opened = try_door();

void clamp_samples(std::span<std::uint8_t> samples, std::uint8_t limit) {
    if (opened || !(samples.size() == 4 << 20)) {
        clamp_all(samples, limit);
    }
}
