// AUTHOR: one test for each rule of the specification. Students run them with `./perflab test`.
#include "perflab/extras/visible_tests.hpp"
#include "task.hpp"

TEST(each_use_of_an_unknown_word_counts) { EXPECT_EQUAL(count_misspelt("b\na", "a c  b c"), 2U); }

TEST(part_of_an_entry_is_no_word) { EXPECT_EQUAL(count_misspelt("table", "tab"), 1U); }
