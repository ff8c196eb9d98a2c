#include "judge/input_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <string>

namespace perflab {
namespace {

int open_for_reading(int writer) {
    const std::string path = "/proc/self/fd/" + std::to_string(writer);
    const Descriptor opened(checked(open(path.c_str(), O_RDONLY | O_CLOEXEC), "open"));
    return checked(fcntl(opened.get(), F_DUPFD_CLOEXEC, first_input_descriptor), "fcntl");
}

}  // namespace

InputFile::InputFile()
    : writer_(checked(memfd_create("input", MFD_CLOEXEC), "memfd_create")),
      reader_(open_for_reading(writer_.get())) {}

void InputFile::fill(std::span<const std::byte> bytes) const {
    // Emptying it takes its pages out of every mapping, so a mapping that is kept saves no faults.
    checked(ftruncate(writer_.get(), 0), "ftruncate");
    write_at(writer_.get(), 0, bytes);
    checked(lseek(reader_.get(), 0, SEEK_SET), "lseek");
}

}  // namespace perflab
