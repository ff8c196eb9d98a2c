#include "judge/transcript.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace perflab {
namespace {

constexpr std::size_t head_bytes = 4096;
constexpr std::size_t tail_bytes = 32768;

}  // namespace

Transcript::Transcript() : file_(checked(memfd_create("transcript", MFD_CLOEXEC), "memfd_create")) {
    checked(fcntl(file_.get(), F_SETFL, O_APPEND), "fcntl");
}

void Transcript::trim() {
    if (const std::size_t total = size(); total > head_bytes + tail_bytes) {
        checked(fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, head_bytes,
                          static_cast<off_t>(total - head_bytes - tail_bytes)),
                "fallocate");
    }
}

std::string Transcript::take() {
    const std::size_t total = size();
    std::string text = total <= head_bytes + tail_bytes
                           ? read(0, total)
                           : read(0, head_bytes) + "\n...\n" + read(total - tail_bytes, tail_bytes);
    checked(ftruncate(file_.get(), 0), "ftruncate");
    return text;
}

std::size_t Transcript::size() const {
    struct stat status{};
    checked(fstat(file_.get(), &status), "fstat");
    return static_cast<std::size_t>(status.st_size);
}

std::string Transcript::read(std::size_t offset, std::size_t count) const {
    std::string text(count, '\0');
    checked(pread(file_.get(), text.data(), count, static_cast<off_t>(offset)), "pread");
    return text;
}

}  // namespace perflab
