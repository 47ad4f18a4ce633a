// SPDX-License-Identifier: LGPL-2.1-only

/* AUXTRACE_INFO: a header, then the registers of each CPU's trace unit, all as 64-bit words. */
#include "readers/coresight/etm.h"
#include "readers/scan.h"

#include <stdlib.h>

#define NEWEST_VERSION 2
#define WORD 8
#define SMALLEST_CPU_BLOCK 48
#define TRACE_ID_REGISTER 1 /* the second, in every layout */
#define FIRST_RESERVED_ID 0x70

struct layout {
	uint64_t magic;
	enum ksl_etm_protocol protocol;
	size_t required; /* and all that version 0 has, which does not count them */
	const char *names[KSL_MAX_REGISTERS];
};

#define ETMV4_NAMES                                                                                \
	"TRCCONFIGR", "TRCTRACEIDR", "TRCIDR0", "TRCIDR1", "TRCIDR2", "TRCIDR8", "TRCAUTHSTATUS"

static const struct layout layouts[] = {
	{0x3030303030303030, KSL_ETMV3, 4, {"ETMCR", "ETMTRACEIDR", "ETMCCER", "ETMIDR"}},
	{0x4040404040404040, KSL_ETMV4, 7, {ETMV4_NAMES, "TS_SOURCE"}},
	{0x5050505050505050, KSL_ETE, 8, {ETMV4_NAMES, "TRCDEVARCH", "TS_SOURCE"}},
};

static const char *const protocol_names[] = {
	[KSL_ETMV3] = "ETMv3",
	[KSL_PTM] = "PTM",
	[KSL_ETMV4] = "ETMv4",
	[KSL_ETE] = "ETE",
};

uint32_t ksl_etm_register(const struct ksl_etm_unit *unit, const char *name)
{
	for (size_t i = 0; i < unit->setup->register_count; i++) {
		if (strcmp(unit->setup->registers[i].name, name) == 0)
			return (uint32_t)unit->setup->registers[i].value;
	}
	return 0;
}

int ksl_etm_trace_id(uint64_t value)
{
	int id = (int)(value & 0xff);

	return id > 0 && id < FIRST_RESERVED_ID ? id : KSL_NO_TRACE_ID;
}

static const struct layout *find_layout(uint64_t magic)
{
	for (size_t i = 0; i < KSL_LENGTH(layouts); i++) {
		if (layouts[i].magic == magic)
			return &layouts[i];
	}
	return NULL;
}

static const char *read_unit(struct ksl_scan *scan, uint64_t version, struct ksl_etm_unit *unit)
{
	struct ksl_coresight_cpu *setup = unit->setup;
	const struct layout *layout = find_layout(ksl_scan_number(scan, WORD));
	uint64_t cpu = ksl_scan_number(scan, WORD);

	if (!layout)
		return "a trace unit is neither ETMv3, PTM, ETMv4 nor ETE";
	if (cpu >= KSL_MAX_CPUS)
		return "a CPU's number is too high";

	uint64_t count = version ? ksl_scan_number(scan, WORD) : layout->required;

	if (count < layout->required || count > ksl_scan_left(scan) / WORD)
		return "a trace unit lacks registers";
	for (size_t i = 0; i < count; i++) {
		uint64_t value = ksl_scan_number(scan, WORD);

		if (i < KSL_MAX_REGISTERS && layout->names[i])
			setup->registers[setup->register_count++] =
				(struct ksl_register){layout->names[i], value};
	}
	/* PTM shares ETMv3's layout, and has 3 as its major version. */
	unit->protocol =
		(ksl_etm_register(unit, "ETMIDR") >> 8 & 0xf) == 3 ? KSL_PTM : layout->protocol;
	setup->cpu = (int)cpu;
	setup->protocol = protocol_names[unit->protocol];
	setup->trace_id = ksl_etm_trace_id(setup->registers[TRACE_ID_REGISTER].value);
	return NULL;
}

static const char *read_units(struct ksl_etm *etm, struct ksl_scan *scan, uint64_t version,
			      struct ksl_coresight_cpu *setups)
{
	bool seen[KSL_MAX_CPUS] = {false};

	for (size_t i = 0; i < etm->unit_count; i++) {
		etm->units[i].setup = &setups[i];

		const char *problem = read_unit(scan, version, &etm->units[i]);

		if (problem)
			return problem;
		if (seen[setups[i].cpu])
			return "a CPU is listed twice";
		seen[setups[i].cpu] = true;
	}
	return NULL;
}

const char *ksl_etm_read_metadata(struct ksl_etm *etm, struct ksl_text info, bool swap)
{
	struct ksl_scan scan = ksl_scan_memory(info, swap);
	uint64_t version = ksl_scan_number(&scan, WORD);
	uint64_t type_and_count = ksl_scan_number(&scan, WORD);
	bool snapshot = ksl_scan_number(&scan, WORD) != 0;
	size_t count = (uint32_t)type_and_count;

	if (version > NEWEST_VERSION)
		return "its header is newer than version 2";
	if (!count || count > ksl_scan_left(&scan) / SMALLEST_CPU_BLOCK)
		return "its count of CPUs does not fit its size";

	struct {
		struct ksl_coresight header;
		struct ksl_coresight_cpu cpus[];
	} *block = calloc(1, sizeof(*block) + count * sizeof(block->cpus[0]));

	etm->units = ksl_array_new(count, sizeof(*etm->units));
	etm->unit_count = etm->units ? count : 0;

	const char *problem = block && etm->units ? read_units(etm, &scan, version, block->cpus)
						  : "out of memory";

	if (problem) {
		free(block);
		return problem;
	}
	block->header =
		(struct ksl_coresight){(unsigned int)version, (uint32_t)(type_and_count >> 32),
				       snapshot, block->cpus, count};
	etm->trace->coresight = &block->header;
	return NULL;
}
