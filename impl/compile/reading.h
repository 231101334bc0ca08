// A reading is one run of Clang. These functions set up what all readings of an attempt share.
#ifndef CJ_READING_H
#define CJ_READING_H

#include "compile/attempt.h"
#include "compile/findings.h"

// Ends the region that prelude/default_device.h begins.
void cj_end_source(const cj_options *options, cj_buffer *source);

cj_findings cj_reading_findings(const cj_attempt *attempt);
cj_bridge_job cj_reading_job(const cj_attempt *attempt, cj_findings *findings);
// The result points into the flags and into the attempt's hints.
cj_bridge_source cj_reading_source(const cj_attempt *attempt, const cj_strings *flags);

#endif
