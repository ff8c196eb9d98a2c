#include "perflab/buffers.hpp"

namespace perflab {

RawBuffer::RawBuffer(BufferSet* set, const char* name, Role role, ElementType type)
    : name_(name), role_(role), type_(type) {
    set->buffers_.push_back(this);
}

void RawBuffer::allocate(std::size_t byte_count) {
    // Not resize(): spare capacity would hide an overrun from AddressSanitizer.
    if (storage_.size() != byte_count) {
        storage_ = std::vector<std::byte>(byte_count);
    }
    bytes_ = storage_;
}

}  // namespace perflab
