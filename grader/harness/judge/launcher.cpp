#include "judge/launcher.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <stdexcept>

#include "common/channel.hpp"
#include "judge/filter.hpp"
#include "judge/system.hpp"
#include "perflab/random.hpp"
#include "perflab/workload.hpp"

namespace perflab {
namespace {

// Under the filter a sanitizer can neither start a symbolizer nor trace itself to look for leaks.
// The first MiB of each new heap block is filled with a pattern, so that it is not zero by luck.
// Filling more would make a large block resident that the solution only meant to reserve.
const std::array<const char*, 4>& environment() {
    static const std::string address =
        "ASAN_OPTIONS=symbolize=0:detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:"
        "quarantine_size_mb=32:max_malloc_fill_size=1048576:detect_stack_use_after_return=1:"
        "max_allocation_size_mb=" +
        std::to_string(lab_limits().memory_mib);
    static const std::array<const char*, 4> variables{
        address.c_str(),
        "UBSAN_OPTIONS=symbolize=0:print_stacktrace=1",
        "TSAN_OPTIONS=symbolize=0:halt_on_error=1:handle_abort=1:handle_sigill=1:atexit_sleep_ms=0",
        nullptr,
    };
    return variables;
}

// A backstop only: the judge watches resident memory, and sanitizers reserve terabytes.
constexpr rlim_t spare_address_space_mib = 1536;
constexpr rlim_t stack_bytes = rlim_t{8} << 20;
constexpr std::size_t child_stack_bytes = std::size_t{256} << 10;

void limit(__rlimit_resource_t resource, rlim_t value) {
    rlimit bounds{};
    checked(getrlimit(resource, &bounds), "getrlimit");
    bounds.rlim_cur = bounds.rlim_max = std::min(value, bounds.rlim_max);
    checked(setrlimit(resource, &bounds), "setrlimit");
}

// Root's capabilities would open the judge's memory under /proc to a sanitized build.
void drop_capabilities() {
    // Or the kernel treats root's exec as a gain of privilege, and resets its personality. Only
    // root may do this, and only root needs to.
    prctl(PR_SET_SECUREBITS, SECBIT_NOROOT);
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> none{};
    checked(syscall(SYS_capset, &header, none.data()), "capset");
}

void connect_descriptors(const Inherited& descriptors) {
    const auto& [region, transcript, files] = descriptors;
    const int nothing = checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null");
    checked(dup2(nothing, STDIN_FILENO), "dup2");
    checked(dup2(transcript, STDOUT_FILENO), "dup2");
    checked(dup2(transcript, STDERR_FILENO), "dup2");
    checked(dup2(region, region_descriptor), "dup2");
    checked(fcntl(region_descriptor, F_SETFD, 0), "fcntl");
    for (const int file : files) {
        checked(fcntl(file, F_SETFD, 0), "fcntl");
    }
}

void become(const Program& program, pid_t judge, Permissions permissions) {
    // Its own session, or the terminal's job control could resume it off the clock.
    checked(setsid(), "setsid");
    drop_capabilities();
    checked(prctl(PR_SET_PDEATHSIG, SIGKILL), "prctl");
    if (getppid() != judge) {
        _exit(EXIT_FAILURE);
    }
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_STACK, stack_bytes);
    if (program.build == Build::optimised) {
        limit(RLIMIT_AS, (spare_address_space_mib + static_cast<rlim_t>(lab_limits().memory_mib))
                             << 20);
    } else {
        // Older sanitizers cannot start where addresses are widely randomised. Containers refuse
        // this call; there the grader finds out by running a sanitized baseline.
        personality(ADDR_NO_RANDOMIZE);
    }

    std::array<const char*, 3> arguments{program.path.c_str(), nullptr, nullptr};
    const std::uint64_t exec_key = Random::secret().next();
    if (program.build == Build::emulated) {
        arguments = {program.emulator.c_str(), program.path.c_str(), nullptr};
    } else {
        confine(program.build, permissions, exec_key);
    }
    checked(syscall(SYS_execve, arguments[0], arguments.data(), environment().data(), exec_key),
            "execve");
}

struct Launch {
    const Program* program;
    pid_t judge;
    const Inherited* descriptors;
    int complaints;
    Permissions permissions;
};

int start_child(void* argument) {
    const Launch& launch = *static_cast<Launch*>(argument);
    try {
        connect_descriptors(*launch.descriptors);
        become(*launch.program, launch.judge, launch.permissions);
    } catch (const std::exception& error) {
        [[maybe_unused]] const auto sent =
            write(launch.complaints, error.what(), strlen(error.what()));
    }
    return EXIT_FAILURE;
}

}  // namespace

pid_t launch(const Program& program, const Inherited& descriptors) {
    // Closed by a successful exec, so no worker can pose as a failed launch.
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC), "pipe2");
    const Descriptor complaints(ends[0]);
    // The child borrows the judge's memory until its exec, and the judge waits. After a fork(),
    // every page of the judge's inputs would fault again when it is next written.
    alignas(page_bytes) static std::array<std::byte, child_stack_bytes> stack;
    static const bool loads_libraries = make_workload()->plan().loads_libraries;
    const Permissions permissions{.threads = lab_cpus().size() > 1,
                                  .files = !descriptors.files.empty(),
                                  .libraries = loads_libraries};
    Launch details{&program, getpid(), &descriptors, ends[1], permissions};
    const pid_t child = checked(
        clone(start_child, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &details),
        "clone");
    close(ends[1]);
    std::array<char, 256> complaint{};
    if (checked(read(complaints.get(), complaint.data(), complaint.size() - 1), "read") > 0) {
        waitpid(child, nullptr, 0);
        throw std::runtime_error(std::string("cannot start a worker: ") + complaint.data());
    }
    return child;
}

}  // namespace perflab
