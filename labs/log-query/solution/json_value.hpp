// A JSON document in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "task.hpp"

class JsonValue {
public:
    using Array = std::vector<JsonValue>;
    using Object = std::map<std::string, JsonValue>;
    using Content =
        std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, Array, Object>;

    JsonValue() = default;
    template <class Type>
    explicit JsonValue(Type content) : content_(std::in_place_type<Type>, std::move(content)) {}

    // Null if the value has another type.
    template <class Type>
    const Type* as() const {
        return std::get_if<Type>(&content_);
    }

    // Null if a name is missing, or belongs to something that is not an object.
    const JsonValue* find(const Path& path) const {
        const JsonValue* value = this;
        for (const std::string& name : path) {
            const Object* object = value->as<Object>();
            if (object == nullptr || !object->contains(name)) {
                return nullptr;
            }
            value = &object->at(name);
        }
        return value;
    }

    // The value at the path, or null if there is none of this type.
    template <class Type>
    const Type* find_as(const Path& path) const {
        const JsonValue* value = find(path);
        return value == nullptr ? nullptr : value->as<Type>();
    }

private:
    Content content_;
};
