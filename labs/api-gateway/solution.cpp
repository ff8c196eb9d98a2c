// This lab has a different program for each student. To get yours, run:
//
//   ./perflab start api-gateway --id ID
