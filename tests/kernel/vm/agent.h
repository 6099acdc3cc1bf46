/* The vendor's agent, which ibsim lacks. */
#pragma once

#include <stdint.h>

/* Turns a request for that LID into its reply, and returns whether it was one of the vendor's. */
int agent_answer(unsigned lid, uint8_t *mad);
