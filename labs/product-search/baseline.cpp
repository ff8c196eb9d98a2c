// This lab has a different program for each student. To get yours, run:
//
//   ./perflab start product-search --id ID
