#include "judge/opponent.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <stdexcept>

#include "common/channel.hpp"
#include "judge/system.hpp"

namespace perflab {

std::string load_opponent(std::istream& input, std::size_t bytes) {
    std::string image(bytes, '\0');
    if (!input.read(image.data(), static_cast<std::streamsize>(bytes))) {
        throw std::runtime_error("an opponent's executable was cut short");
    }
    const Descriptor file(checked(memfd_create("opponent", MFD_CLOEXEC), "memfd_create"));
    if (checked(write(file.get(), image.data(), bytes), "write") != std::ssize(image)) {
        throw std::runtime_error("there is no memory for an opponent's executable");
    }
    // It stays open until the judge ends, above the descriptors that a launch replaces.
    const int kept = checked(fcntl(file.get(), F_DUPFD_CLOEXEC, region_descriptor + 1), "fcntl");
    return "/proc/self/fd/" + std::to_string(kept);
}

}  // namespace perflab
