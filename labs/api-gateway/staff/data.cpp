#include "data.hpp"

const Traffic timed_traffic{
    .revoked_keys = VARIANT_revoked_keys,
    .error_percent = VARIANT_error_percent,
    .validate = {VARIANT_validate_steps, VARIANT_validate_requests},
    .fingerprint = {VARIANT_fingerprint_steps, VARIANT_fingerprint_requests},
    .slowest = {VARIANT_slowest_steps, VARIANT_slowest_requests},
    .authorise = {VARIANT_authorise_steps, VARIANT_authorise_requests},
    .firewall = {VARIANT_firewall_steps, VARIANT_firewall_requests},
    .route = {VARIANT_route_steps, VARIANT_route_requests},
    .meter = {VARIANT_meter_steps, VARIANT_meter_requests},
    .bandwidth = {VARIANT_bandwidth_steps, VARIANT_bandwidth_requests},
    .quota = {VARIANT_quota_steps, VARIANT_quota_requests},
    .journal = {VARIANT_journal_steps, VARIANT_journal_requests},
};
