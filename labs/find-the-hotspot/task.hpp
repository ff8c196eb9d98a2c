#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// Writes the price of each parcel, in cents. `prices` has one element for each line of `manifest`.
//
// Both texts are well formed and shorter than 2 GiB, and every line ends in '\n'.
// `network` has, in this order:
//   town,NAME                   1 to 64 of these; a NAME is 1 to 24 small letters
//   road,NAME,NAME,KM           a two-way road of 1 to 999 km; two towns may have several
//   remote,NAME,POSTCODE,...    postcodes of that town that are hard to reach
// Each line of `manifest` is a parcel:
//   CUSTOMER,FROM,TO,POSTCODE,GRAMS
// No two towns have the same name. Customers, postcodes and grams are numbers below 100,000.
//
// FROM and TO were typed by customers, as 1 to 24 letters of either case. Each means the town whose
// name is the fewest edits away, and the first listed if several tie. An edit adds, drops or
// changes one letter, and case does not count. A name that needs more than two edits means no town.
//
// A parcel with an unknown town, or with no route, is refused: its price is 0. Any other costs 300,
//   plus 45 for each 500 g or part of that,
//   plus 2 for each km of the shortest route, or 3 if it weighs over 5,000 g,
//   plus 450 if POSTCODE is remote in the town that it goes to,
//   less a tenth of all that, rounded down, if five of the customer's parcels were accepted before.
void price_parcels(std::string_view network, std::string_view manifest,
                   std::span<std::uint32_t> prices);
