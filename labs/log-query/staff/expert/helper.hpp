// A second thread that lasts from call to call, since starting one takes 0.1 to 0.2 ms.
#pragma once

#include <atomic>
#include <functional>
#include <thread>

class Helper {
public:
    Helper() {
        std::thread([this] { serve(); }).detach();
    }

    // Runs `theirs` on the second thread and `own` on this one, and waits for both.
    void run(const std::function<void()>& theirs, const std::function<void()>& own) {
        job_ = &theirs;
        job_.notify_one();
        own();
        // It is less than one piece behind, which is sooner than a sleeper could be woken.
        while (job_ != nullptr) {
            std::this_thread::yield();
        }
    }

private:
    [[noreturn]] void serve() {
        for (;;) {
            job_.wait(nullptr);
            (*job_)();
            job_ = nullptr;
        }
    }

    std::atomic<const std::function<void()>*> job_ = nullptr;
};
