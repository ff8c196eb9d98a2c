#pragma once

#include <cstddef>
#include <span>
#include <string_view>

// Writes the tidy form of each path in `listing` to `tidied`, in order and each followed by '\n',
// and returns the number of characters written.
//
// `listing` is shorter than 2 GiB, and may be empty. Each of its lines starts with '/' and ends in
// '\n', and has names of any number and length between its slashes. A name may hold any other byte,
// zero included. To tidy a line, take the names from left to right:
//
//   "" or "."    is dropped
//   ".."         is dropped, together with the last name that is still kept, if there is one
//   any other    is kept
//
// The tidy form has a '/' before each kept name, or is "/" if none is left. So "/a/./b//../c/"
// becomes "/a/c".
//
// `tidied` is as long as `listing`, and does not overlap it. What follows the answer is ignored.
std::size_t tidy_paths(std::string_view listing, std::span<char> tidied);
