/* Pieces of synthetic exports. */
#pragma once

#define COLUMN(mnemonic, type)                                                                     \
  "<col><mnemonic>" mnemonic "</mnemonic><engineering-type>" type "</engineering-type></col>"
#define HEADER(schema)                                                                             \
  "<schema name='" schema "'>" COLUMN ("time", "sample-time") COLUMN ("thread", "thread")          \
      COLUMN ("weight", "any") COLUMN ("stack", "backtrace") "</schema>"
#define NODE(run, table, body)                                                                     \
  "<node xpath='//trace-toc[1]/run[" #run "]/data[1]/table[" #table "]'>" body "</node>"
#define EXPORT(nodes) "<?xml version='1.0'?>\n<trace-query-result>" nodes "</trace-query-result>"
#define PROFILE(rows) EXPORT (NODE (1, 1, HEADER ("time-profile") rows))
#define TIME(time) "<sample-time>" #time "</sample-time>"
#define ROW(time, weight, stack)                                                                   \
  "<row>" TIME (time) "<sentinel/><weight>" #weight "</weight>" stack "</row>"
#define STACK(name) "<backtrace><frame name='" name "'/></backtrace>"
/* A row with all the columns of a real table, up to the thread's state. */
#define FULL_ROW(time, rest)                                                                       \
  "<row>" TIME (                                                                                   \
      time) "<sentinel/><sentinel/><core>1</core><thread-state>Running</thread-state>" rest        \
            "</row>"
#define TOC(tables)                                                                                \
  "<trace-toc><run "                                                                               \
  "number='1'><info><summary><duration>2.5</duration></summary></info><data>" tables               \
  "</data></run></trace-toc>"
