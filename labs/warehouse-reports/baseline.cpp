// This lab has a different program for each student. To get yours, run:
//
//   ./perflab start warehouse-reports --id ID
