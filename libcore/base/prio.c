// SPDX-License-Identifier: LGPL-2.1-only
#include <kslatency.h>

#define FIRST_NORMAL_PRIO 100
#define PRIO_OF_NICE_0 120

bool ksl_prio_is_realtime(int prio)
{
	return prio < FIRST_NORMAL_PRIO;
}

struct ksl_label ksl_format_prio(int prio)
{
	struct ksl_label label = {""};

	if (prio < 0)
		return (struct ksl_label){"deadline"};
	if (ksl_prio_is_realtime(prio))
		snprintf(label.text, sizeof(label.text), "RT %d", FIRST_NORMAL_PRIO - 1 - prio);
	else if (prio != KSL_NO_PRIO)
		snprintf(label.text, sizeof(label.text), "nice %d", prio - PRIO_OF_NICE_0);
	return label;
}
