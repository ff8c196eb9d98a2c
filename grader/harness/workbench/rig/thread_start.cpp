#include <dlfcn.h>

#include "common/placement.hpp"

// In a program that is linked dynamically, this definition goes before the C library's.
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*routine)(void*), void* argument) noexcept {
    static const auto create =
        reinterpret_cast<perflab::CreateThread>(dlsym(RTLD_NEXT, "pthread_create"));
    return perflab::create_placed_thread(create, thread, attributes, routine, argument);
}
