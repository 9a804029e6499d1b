/* Volition's C runtime. volition.h says how to use it. MIT licence. */

#include "volition.h"

#include <stdlib.h>
#include <string.h>

/* A fused multiply-add rounds once where other engines round twice, and could change a choice. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__ || defined(_M_FP_FAST)
#error "Volition needs NaN and infinity. Compile volition.c without -ffast-math or /fp:fast."
#endif

#include "parts/types.c"
#include "parts/allocation.c"
#include "parts/bytes.c"
#include "parts/load.c"
#include "parts/names.c"
#include "parts/workspace.c"
#include "parts/interpreter.c"
#include "parts/selection.c"
#include "parts/team.c"
#include "parts/mind.c"
#include "parts/decide.c"
#include "parts/save.c"
