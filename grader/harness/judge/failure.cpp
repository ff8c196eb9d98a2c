#include "judge/failure.hpp"

namespace perflab {

Json Failure::to_json() const {
    Json failing_case;
    if (case_id) {
        std::vector<Json> dimensions;
        dimensions.reserve(shape.size());
        for (const auto& [name, value] : shape) {
            dimensions.push_back(Json::object({{"name", name}, {"value", value}}));
        }
        failing_case = Json::object({{"id", case_id->text()},
                                     {"shape", dimensions},
                                     {"calls", case_id->calls},
                                     {"timed", case_id->timed},
                                     {"workload", workload},
                                     {"given", given}});
    }
    return Json::object({{"kind", kind},
                         {"number", number},
                         {"trusted", trusted},
                         {"stage", stage},
                         {"case", failing_case},
                         {"position", position},
                         {"reason", reason},
                         {"exception", exception},
                         {"printed", printed},
                         {"mismatch", mismatch}});
}

}  // namespace perflab
