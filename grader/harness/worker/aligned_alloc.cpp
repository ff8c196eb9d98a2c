// C17 and the C library let the size be any number, but the sanitizers still stop a program whose
// size is no multiple of the alignment. Their builds get this function instead.
#include <malloc.h>

#include <cstddef>

extern "C" void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return memalign(alignment, size);
}
