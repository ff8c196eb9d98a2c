#include "judge/filter.hpp"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>
#include <system_error>

#include "judge/input_file.hpp"

namespace perflab {
namespace {

scmp_arg_cmp equals(unsigned argument, std::uint64_t value) {
    return {argument, SCMP_CMP_EQ, value, 0};
}

scmp_arg_cmp has_bits(unsigned argument, std::uint64_t mask, std::uint64_t value) {
    return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

class Filter {
public:
    // A denied call fails instead of killing: printf and the sanitizers try calls they can spare.
    Filter() : context_(seccomp_init(SCMP_ACT_ERRNO(EPERM))) {
        // Older kernels otherwise slow down the stores of every filtered process.
        seccomp_attr_set(context_, SCMP_FLTATR_CTL_SSB, 1);
    }
    Filter(const Filter&) = delete;
    Filter& operator=(const Filter&) = delete;
    ~Filter() { seccomp_release(context_); }

    void allow(std::initializer_list<const char*> calls) {
        for (const char* call : calls) {
            add(SCMP_ACT_ALLOW, call, {});
        }
    }
    void allow_if(const char* call, std::initializer_list<scmp_arg_cmp> conditions) {
        add(SCMP_ACT_ALLOW, call, conditions);
    }
    void pretend_if(const char* call, std::initializer_list<scmp_arg_cmp> conditions) {
        add(SCMP_ACT_ERRNO(0), call, conditions);
    }
    void hide(const char* call) { add(SCMP_ACT_ERRNO(ENOSYS), call, {}); }
    void load() { require(seccomp_load(context_), "seccomp_load"); }

private:
    static void require(int status, const char* what) {
        if (status < 0) {
            throw std::system_error(-status, std::generic_category(), what);
        }
    }

    void add(std::uint32_t action, const char* call, std::initializer_list<scmp_arg_cmp> when) {
        // Negative for a call that this architecture lacks, such as open on arm64.
        if (const int number = seccomp_syscall_resolve_name(call); number >= 0) {
            require(seccomp_rule_add_array(context_, action, number,
                                           static_cast<unsigned>(when.size()), when.begin()),
                    call);
        }
    }

    scmp_filter_ctx context_;
};

// No timer, child or asynchronous I/O is here: nothing may run while the worker is stopped.
void allow_computing(Filter& filter) {
    filter.allow({"brk", "mmap", "munmap", "mremap", "mprotect"});
    filter.allow({"write", "writev", "exit", "exit_group"});
    filter.allow({"arch_prctl", "set_tid_address", "set_robust_list", "rseq", "getrandom"});
    filter.allow({"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack"});
    filter.allow({"clock_gettime", "clock_getres", "gettimeofday", "nanosleep", "clock_nanosleep"});
    filter.allow(
        {"getpid", "gettid", "futex", "sched_yield", "sched_getaffinity", "restart_syscall"});
    for (const int advice : {MADV_DONTNEED, MADV_FREE, MADV_WILLNEED, MADV_HUGEPAGE,
                             MADV_NOHUGEPAGE, MADV_DONTDUMP, MADV_POPULATE_WRITE}) {
        filter.allow_if("madvise", {equals(2, advice)});
    }
    // The C library reads the stack's limit, and gives each thread a stack of that size.
    filter.allow_if("prlimit64", {equals(0, 0), equals(2, 0)});
    const pid_t self = getpid();
    for (const int signal :
         {SIGSTOP, SIGABRT, SIGSEGV, SIGFPE, SIGILL, SIGTRAP, SIGKILL, SIGTERM}) {
        filter.allow_if("kill", {equals(0, self), equals(1, signal)});
        filter.allow_if("tgkill", {equals(0, self), equals(2, signal)});
    }
}

// An input file stays open for the next call, so that fdopen() and fclose() do no harm.
void allow_closing(Filter& filter) {
    filter.allow_if("close", {{0, SCMP_CMP_LT, first_input_descriptor, 0}});
    filter.pretend_if("close", {{0, SCMP_CMP_GE, first_input_descriptor, 0}});
}

void allow_reading(Filter& filter) {
    filter.allow({"read", "readv", "pread64", "preadv", "lseek", "fstat", "dup"});
    filter.allow({"fadvise64", "readahead"});
    // This is fstat() in older C libraries.
    filter.allow_if("newfstatat", {equals(3, AT_EMPTY_PATH)});
    filter.allow_if("fcntl", {equals(1, F_GETFL)});
    for (const int advice : {MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_POPULATE_READ}) {
        filter.allow_if("madvise", {equals(2, advice)});
    }
}

// The sanitizers cannot be linked statically, so their builds must load libraries and read /proc.
// Such a worker is never raced, and cannot write a file for a timed worker to find.
void allow_shared_libraries(Filter& filter) {
    constexpr std::uint64_t writing = O_ACCMODE | O_CREAT | O_TRUNC;
    filter.allow_if("open", {has_bits(1, writing, O_RDONLY)});
    filter.allow_if("openat", {has_bits(2, writing, O_RDONLY)});
    filter.allow({"read", "pread64", "lseek", "pipe", "pipe2"});
    filter.allow({"fstat", "newfstatat", "readlink", "readlinkat"});
    filter.allow({"getrlimit", "setrlimit", "uname", "sysinfo"});
    filter.allow_if("prlimit64", {equals(0, 0)});
    filter.allow_if("personality", {equals(0, 0xffffffff)});
}

}  // namespace

void confine(Build build, Permissions permissions, std::uint64_t exec_key) {
    Filter filter;
    allow_computing(filter);
    const bool opens_files = build == Build::sanitized || permissions.libraries;
    if (opens_files) {
        allow_shared_libraries(filter);
    }
    if (permissions.files) {
        allow_reading(filter);
    }
    if (permissions.files || opens_files) {
        allow_closing(filter);
    }
    if (permissions.threads) {
        filter.allow_if("clone", {has_bits(0, CLONE_THREAD, CLONE_THREAD)});
    }
    // A filter cannot read clone3's flags. The C library falls back to clone if it seems absent.
    filter.hide("clone3");
    filter.allow_if("execve", {equals(3, exec_key)});
    filter.load();
}

}  // namespace perflab
