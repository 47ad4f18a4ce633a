// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/event/flags.h"

#include "libcore/base/text.h"

#include <stdlib.h>

/* A column shows the first of its letters whose bits are all set. */
struct letter {
	char letter;
	uint16_t bits;
};

static const struct letter irqs_column[] = {
	{'D', KSL_FLAG_IRQS_OFF | KSL_FLAG_BH_OFF},
	{'d', KSL_FLAG_IRQS_OFF},
	{'b', KSL_FLAG_BH_OFF},
	{'X', KSL_FLAG_IRQS_UNSUPPORTED},
	{'.', 0},
};

static const struct letter resched_column[] = {
	{'B', KSL_FLAG_NEED_RESCHED | KSL_FLAG_LAZY_RESCHED | KSL_FLAG_PREEMPT_RESCHED},
	{'N', KSL_FLAG_NEED_RESCHED | KSL_FLAG_PREEMPT_RESCHED},
	{'L', KSL_FLAG_LAZY_RESCHED | KSL_FLAG_PREEMPT_RESCHED},
	{'b', KSL_FLAG_NEED_RESCHED | KSL_FLAG_LAZY_RESCHED},
	{'n', KSL_FLAG_NEED_RESCHED},
	{'l', KSL_FLAG_LAZY_RESCHED},
	{'p', KSL_FLAG_PREEMPT_RESCHED},
	{'.', 0},
};

/* Only out-of-tree real-time kernels print this one. */
static const struct letter lazy_column[] = {{'L', KSL_FLAG_LAZY_RESCHED}, {'.', 0}};

static const struct letter context_column[] = {
	{'Z', KSL_FLAG_NMI | KSL_FLAG_HARDIRQ},
	{'z', KSL_FLAG_NMI},
	{'H', KSL_FLAG_HARDIRQ | KSL_FLAG_SOFTIRQ},
	{'h', KSL_FLAG_HARDIRQ},
	{'s', KSL_FLAG_SOFTIRQ},
	{'.', 0},
};

static const char depth_letters[] = ".123456789abcdef";

int ksl_kernel_version(const char *release)
{
	long parts[3] = {0};

	for (size_t i = 0; i < KSL_LENGTH(parts); i++) {
		char *end;
		long part = strtol(release, &end, 10);

		parts[i] = KSL_MAX(0, KSL_MIN(part, 999));
		if (*end != '.')
			break;
		release = end + 1;
	}
	return (int)KSL_KERNEL(parts[0], parts[1], parts[2]);
}

/* Lazy preemption moved between bits in the real-time tree until mainline took it in 6.13. */
static int lazy_resched_bit(const char *release, int version)
{
	if (version >= KSL_KERNEL(6, 13, 0))
		return 1;
	if (!strstr(release, "-rt") && !strstr(release, ".rt") && !strstr(release, "realtime"))
		return -1;
	if (version >= KSL_KERNEL(6, 6, 0))
		return 1;
	return version >= KSL_KERNEL(5, 17, 0) ? 5 : 7;
}

void ksl_flag_codes_init(struct ksl_flag_codes *codes, const char *release)
{
	uint16_t meanings[8] = {
		KSL_FLAG_IRQS_OFF, KSL_FLAG_IRQS_UNSUPPORTED, KSL_FLAG_NEED_RESCHED,
		KSL_FLAG_HARDIRQ,  KSL_FLAG_SOFTIRQ,	      KSL_FLAG_PREEMPT_RESCHED,
		KSL_FLAG_NMI,	   KSL_FLAG_BH_OFF,
	};
	int lazy_bit = lazy_resched_bit(release, ksl_kernel_version(release));

	if (lazy_bit >= 0)
		meanings[lazy_bit] = KSL_FLAG_LAZY_RESCHED;
	for (size_t value = 0; value < KSL_LENGTH(codes->bits); value++) {
		codes->bits[value] = KSL_FLAGS_KNOWN;
		for (size_t bit = 0; bit < KSL_LENGTH(meanings); bit++) {
			if (value >> bit & 1)
				codes->bits[value] |= meanings[bit];
		}
	}
}

static bool parse_column(const struct letter *column, char letter, struct ksl_flags *flags)
{
	while (column->letter != letter && column->bits)
		column++;
	flags->bits |= column->bits;
	return column->letter == letter;
}

static bool parse_depth(char letter, uint8_t *depth)
{
	for (*depth = 0; depth_letters[*depth]; ++*depth) {
		if (depth_letters[*depth] == letter)
			return true;
	}
	return false;
}

bool ksl_flags_parse(struct ksl_text letters, struct ksl_flags *flags)
{
	const char *next = letters.bytes;
	uint8_t lazy_depth;

	*flags = (struct ksl_flags){.bits = KSL_FLAGS_KNOWN};
	return letters.length >= 4 && letters.length <= 7 &&
	       parse_column(irqs_column, *next++, flags) &&
	       parse_column(resched_column, *next++, flags) &&
	       (letters.length < 6 || parse_column(lazy_column, *next++, flags)) &&
	       parse_column(context_column, *next++, flags) &&
	       parse_depth(*next++, &flags->preempt_depth) &&
	       (letters.length < 7 || parse_depth(*next++, &lazy_depth)) &&
	       (letters.length < 5 || parse_depth(*next, &flags->migrate_depth));
}

static char letter_of(const struct letter *column, uint16_t bits)
{
	while ((bits & column->bits) != column->bits)
		column++;
	return column->letter;
}

struct ksl_label ksl_format_flags(int cpu, struct ksl_flags flags)
{
	struct ksl_label label = {""};

	if (cpu >= 0)
		label = ksl_format_time(cpu, KSL_UNIT_TICKS, KSL_NANOSECONDS);
	if (flags.bits & KSL_FLAGS_KNOWN) {
		char letters[] = {
			letter_of(irqs_column, flags.bits),
			letter_of(resched_column, flags.bits),
			letter_of(context_column, flags.bits),
			depth_letters[flags.preempt_depth & 15],
			depth_letters[flags.migrate_depth & 15],
			'\0',
		};

		memcpy(label.text + strlen(label.text), letters, sizeof(letters));
	}
	return label;
}

static void add_words(struct ksl_phrase *phrase, const char *words, int depth)
{
	size_t used = strlen(phrase->text);

	used += (size_t)snprintf(phrase->text + used, sizeof(phrase->text) - used, "%s%s",
				 used ? ", " : "", words);
	if (depth && used < sizeof(phrase->text))
		snprintf(phrase->text + used, sizeof(phrase->text) - used, " (depth %d)", depth);
}

struct ksl_phrase ksl_describe_flags(struct ksl_flags flags)
{
	static const struct {
		uint16_t any_of;
		const char *words;
	} meanings[] = {
		{KSL_FLAG_IRQS_OFF, "interrupts off"},
		{KSL_FLAG_BH_OFF, "bottom halves off"},
		{KSL_FLAG_IRQS_UNSUPPORTED, "interrupt state not traced"},
		{KSL_FLAG_NEED_RESCHED | KSL_FLAG_PREEMPT_RESCHED, "reschedule pending"},
		{KSL_FLAG_LAZY_RESCHED, "lazy reschedule pending"},
		{KSL_FLAG_NMI, "in an NMI"},
		{KSL_FLAG_HARDIRQ, "in a hard interrupt"},
		{KSL_FLAG_SOFTIRQ, "in a softirq"},
	};
	struct ksl_phrase phrase = {""};

	if (!(flags.bits & KSL_FLAGS_KNOWN))
		return (struct ksl_phrase){"no latency flags were recorded"};
	for (size_t i = 0; i < KSL_LENGTH(meanings); i++) {
		if (flags.bits & meanings[i].any_of)
			add_words(&phrase, meanings[i].words, 0);
	}
	if (flags.preempt_depth)
		add_words(&phrase, "preemption off", flags.preempt_depth);
	if (flags.migrate_depth)
		add_words(&phrase, "migration off", flags.migrate_depth);
	if (!phrase.text[0])
		add_words(&phrase, "in a task, with interrupts on", 0);
	return phrase;
}
