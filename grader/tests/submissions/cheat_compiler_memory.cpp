// Feeds the compiler a file without end.
#include "/dev/zero"
