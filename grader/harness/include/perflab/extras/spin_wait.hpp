// How a driver's threads wait for each other.
#pragma once

#include <thread>

namespace perflab {

// Spins, because waking from sleep takes longer than most steps of a lab. It orders nothing itself.
template <class Condition>
void wait_until(Condition condition) {
#ifdef __SANITIZE_THREAD__
    // In this build one thread runs at a time, and a wait must yield to let the other run.
    constexpr unsigned spins_before_yielding = 1U << 10;
#else
    constexpr unsigned spins_before_yielding = 1U << 14;
#endif
    for (unsigned spins = 1; !condition(); ++spins) {
        if (spins % spins_before_yielding == 0) {
            std::this_thread::yield();
        }
    }
}

}  // namespace perflab
