// The typed buffers that carry a lab's data between the judge and a worker.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "perflab/text.hpp"

namespace perflab {

enum class Role {
    setup,     // sent once, for prepare(), and left in place for the calls
    input,     // new for every call
    output,    // junk before the call, checked after it
    in_place,  // new for every call, and checked after it
    shared,    // sent once, on a page boundary; both sides then use the same memory
    file,      // new for every call, and handed over as an open file
};

struct ElementType {
    std::size_t width;
    std::size_t alignment;
    bool is_text;
    std::string (*format)(const std::byte*);
    // Zeroes the bytes of one element that belong to no member.
    void (*clear_padding)(std::byte*);
};

class BufferSet;

// What the harness needs to move and show a buffer without knowing its type.
class RawBuffer {
public:
    RawBuffer(BufferSet* set, const char* name, Role role, ElementType type);
    RawBuffer(const RawBuffer&) = delete;
    RawBuffer& operator=(const RawBuffer&) = delete;
    ~RawBuffer() = default;

    const char* name() const { return name_; }
    Role role() const { return role_; }
    const ElementType& type() const { return type_; }
    bool is_answer() const { return role_ == Role::output || role_ == Role::in_place; }
    bool lasts_for_case() const { return role_ == Role::setup || role_ == Role::shared; }
    std::span<std::byte> bytes() const { return bytes_; }
    std::size_t size() const { return bytes_.size() / type_.width; }
    // The length of a row if the buffer is a matrix, and otherwise zero.
    std::size_t columns() const { return columns_; }
    void set_columns(std::size_t columns) { columns_ = columns; }

    // For the driver of a File: open for reading only, and at the start of the file.
    int descriptor() const { return descriptor_; }
    void set_descriptor(int descriptor) { descriptor_ = descriptor; }

    // Looks at memory that something else owns.
    void view(std::span<std::byte> memory) { bytes_ = memory; }
    // Owns a heap block of exactly this many bytes, with unspecified contents.
    void allocate(std::size_t byte_count);

private:
    const char* name_;
    Role role_;
    ElementType type_;
    std::span<std::byte> bytes_;
    std::size_t columns_ = 0;
    int descriptor_ = -1;
    std::vector<std::byte> storage_;
};

template <class T, Role role_of_buffer>
class Buffer : public RawBuffer {
    static_assert(std::is_trivially_copyable_v<T>, "elements cross between processes as bytes");
    static_assert(alignof(T) <= alignof(std::max_align_t));

public:
    Buffer(BufferSet* set, const char* name)
        : RawBuffer(set, name, role_of_buffer,
                    {sizeof(T), alignof(T), std::is_same_v<T, char>, format, clear_padding}) {}

    T* data() const { return reinterpret_cast<T*>(bytes().data()); }
    T* begin() const { return data(); }
    T* end() const { return data() + size(); }
    T& operator[](std::size_t index) const { return data()[index]; }

    // For workloads: make room for `count` elements, or copy them in.
    std::span<T> resize(std::size_t count) {
        allocate(count * sizeof(T));
        return {data(), count};
    }
    // The same for a matrix, stored row after row, whose shape a report then gives.
    std::span<T> resize(std::size_t rows, std::size_t columns) {
        set_columns(columns);
        return resize(rows * columns);
    }
    void assign(std::span<const T> values) {
        std::ranges::copy(values, resize(values.size()).begin());
    }
    void assign(const T& value) { resize(1)[0] = value; }

    // For drivers: only the first `count` elements are the answer.
    void keep_first(std::size_t count) { view(bytes().first(std::min(count, size()) * sizeof(T))); }

private:
    static std::string format(const std::byte* element) {
        T value;
        std::memcpy(&value, element, sizeof(T));
        return perflab::show(value);
    }

    static void clear_padding([[maybe_unused]] std::byte* element) {
#if __has_builtin(__builtin_clear_padding)  // GCC has it, and clang-tidy may not
        T value;
        std::memcpy(&value, element, sizeof(T));
        __builtin_clear_padding(&value);
        std::memcpy(element, &value, sizeof(T));
#endif
    }
};

// A lab derives from this and declares each buffer once: `Input<int> keys{this, "keys"};`.
class BufferSet {
public:
    std::span<RawBuffer* const> all() const { return buffers_; }

protected:
    template <class T>
    using Setup = Buffer<T, Role::setup>;
    template <class T>
    using Input = Buffer<T, Role::input>;
    template <class T>
    using Output = Buffer<T, Role::output>;
    template <class T>
    using InPlace = Buffer<T, Role::in_place>;
    template <class T>
    using Shared = Buffer<T, Role::shared>;
    using File = Buffer<char, Role::file>;

private:
    friend class RawBuffer;
    std::vector<RawBuffer*> buffers_;
};

}  // namespace perflab
