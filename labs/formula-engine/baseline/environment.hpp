// The series that a formula can name: those that were given, and the records so far.
#pragma once

#include <list>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "task.hpp"

class Environment {
public:
    explicit Environment(std::span<const Series> series) {
        for (const Series& each : series) {
            columns_.emplace(each.name, each.samples);
        }
    }

    bool contains(const std::string& name) const { return columns_.contains(name); }

    std::span<const double> samples_of(const std::string& name) const { return columns_.at(name); }

    void add_record(const std::string& name, std::vector<double> values) {
        records_.push_back(std::move(values));
        columns_.emplace(name, records_.back());
    }

private:
    std::unordered_map<std::string, std::span<const double>> columns_;
    std::list<std::vector<double>> records_;
};
