/* SPDX-License-Identifier: LGPL-2.1-only */
#include "readers/summary/metrics.h"

struct reading {
	struct ksl_members *members;
	struct ksl_digest *digest;
	struct ksl_digested_metric *metric;
};

static uint32_t read_name(const struct reading *reading, json_object *object, const char *key)
{
	uint32_t name = ksl_digest_name(reading->digest,
					ksl_member_text(reading->members, object, key, true));

	ksl_members_have_memory(reading->members, name != KSL_MAP_NONE);
	return name;
}

static struct ksl_pool_identity read_identity(const struct reading *reading, json_object *object)
{
	struct ksl_pool_identity whose = {
		.pid = KSL_NO_PID, .prio = KSL_NO_PRIO, .cpu = KSL_NO_CPU};

	if (reading->metric->kind->rows == KSL_BY_CPU) {
		whose.cpu = (int16_t)ksl_member_number(reading->members, object, "cpu", 0,
						       KSL_MAX_CPUS - 1);
	} else if (reading->metric->kind->rows == KSL_BY_ROW) {
		whose.row = read_name(reading, object, "name");
	} else {
		whose.task = read_name(reading, object, "name");
		whose.former_name = read_name(reading, object, "formerly");
		whose.prio = (int16_t)ksl_member_optional(reading->members, object, "prio", -1,
							  KSL_NO_PRIO, KSL_NO_PRIO);
	}
	return whose;
}

/* It is a text, since it may need more than 64 bits. */
static struct ksl_total read_total(struct ksl_members *members, json_object *object)
{
	const char *digits = ksl_member_text(members, object, "total", false);
	struct ksl_total total = {0};

	if (!*digits || digits[strspn(digits, "0123456789")] || strlen(digits) > 34)
		ksl_members_refuse(members, "total");
	for (; !members->failed && *digits; digits++) {
		uint64_t lower = (total.low & UINT32_MAX) * 10 + (uint64_t)(*digits - '0');
		uint64_t upper = (total.low >> 32) * 10 + (lower >> 32);

		total = (struct ksl_total){upper << 32 | (lower & UINT32_MAX),
					   total.high * 10 + (upper >> 32)};
	}
	return total;
}

static void read_distribution(struct ksl_members *members, json_object *object,
			      struct ksl_stats *stats, struct ksl_pool *pool)
{
	json_object *bounds = ksl_member(members, object, "up_to", json_type_array, false);
	json_object *counts = ksl_member(members, object, "counts", json_type_array, false);
	int64_t up_to = stats->min - 1;

	if (counts && json_object_array_length(counts) != json_object_array_length(bounds))
		ksl_members_refuse(members, "counts");
	for (size_t i = 0;
	     !members->failed && up_to < stats->max && i < json_object_array_length(bounds); i++) {
		uint64_t count = (uint64_t)ksl_number_within(
			members, json_object_array_get_idx(counts, i), "counts", 1,
			(int64_t)(KSL_MOST_IN_POOL - stats->count));

		up_to = ksl_number_within(members, json_object_array_get_idx(bounds, i), "up_to",
					  up_to + 1, stats->max);
		stats->count += count;
		ksl_members_have_memory(members, ksl_pool_add_to_bucket(pool, up_to, count));
	}
	if (up_to != stats->max)
		ksl_members_refuse(members, "up_to");
}

/* Only the samples of some metrics have deadlines. */
static int64_t read_if_given(struct ksl_members *members, json_object *object, const char *key,
			     int64_t least, int64_t most)
{
	return json_object_object_get(object, key)
		       ? ksl_member_number(members, object, key, least, most)
		       : 0;
}

static struct ksl_deadlines read_deadlines(struct ksl_members *members, json_object *object,
					   uint64_t count)
{
	struct ksl_deadlines deadlines = {
		.deadline = read_if_given(members, object, "period", 1, INT64_MAX),
		.missed = (uint64_t)read_if_given(members, object, "missed", 0, (int64_t)count),
		.has_delays = json_object_object_get(object, "least_delay") != NULL,
	};

	if (!deadlines.deadline && json_object_object_get(object, "missed"))
		deadlines.deadline = KSL_MIXED_DEADLINES;
	if (deadlines.has_delays) {
		deadlines.least_delay =
			ksl_member_number(members, object, "least_delay", 0, INT64_MAX);
		deadlines.most_delay = ksl_member_number(members, object, "most_delay",
							 deadlines.least_delay, INT64_MAX);
	}
	return deadlines;
}

static void read_pool(const struct reading *reading, json_object *object)
{
	struct ksl_members *members = reading->members;
	struct ksl_pool_identity whose = read_identity(reading, object);
	json_object *stddev = json_object_object_get(object, "stddev");
	struct ksl_stats stats = {.min = ksl_member_number(members, object, "min", 0, INT64_MAX),
				  .stddev = json_object_get_double(stddev)};
	struct ksl_pool pool = {0};

	stats.max = ksl_member_number(members, object, "max", stats.min, INT64_MAX);
	stats.min_at = ksl_member_time(members, object, "min_at", 0);
	stats.max_at = ksl_member_time(members, object, "max_at", 0);
	stats.total = read_total(members, object);
	read_distribution(members, object, &stats, &pool);
	pool.deadlines = read_deadlines(members, object, stats.count);
	if (!stddev || !(stats.stddev >= 0 && stats.stddev <= (double)stats.max))
		ksl_members_refuse(members, "stddev");
	if (stats.max_at < INT64_MIN + stats.max)
		ksl_members_refuse(members, "max_at");
	if (ksl_total_value(stats.total) > 1.001 * (double)stats.max * (double)stats.count ||
	    ksl_total_value(stats.total) < 0.999 * (double)stats.min * (double)stats.count)
		ksl_members_refuse(members, "total");
	if (!members->failed) {
		struct ksl_pool *sum = ksl_map_put(&reading->metric->pools, &whose, sizeof(whose));

		pool.tally = ksl_tally_of(&stats);
		ksl_members_have_memory(members, sum && ksl_pool_merge(sum, &pool));
	}
	ksl_pool_release(&pool);
}

static void read_open(const struct reading *reading, json_object *object)
{
	struct ksl_open_interval open = {
		read_identity(reading, object),
		ksl_member_time(reading->members, object, "since", 0), 0,
		read_if_given(reading->members, object, "period", 1, INT64_MAX)};

	open.at_least = ksl_member_number(reading->members, object, "at_least", 0,
					  INT64_MAX - KSL_MAX(open.since, 0));
	ksl_members_have_memory(reading->members, KSL_PUSH(reading->metric->open, open));
}

static void read_drops(const struct reading *reading, json_object *object)
{
	struct ksl_members *members = reading->members;
	struct ksl_drop_identity identity = {.whose = read_identity(reading, object)};
	const char *reason = ksl_member_text(members, object, "reason", false);
	struct ksl_drop_sum sum = {
		(uint64_t)ksl_member_number(members, object, "count", 1, INT64_C(1) << 40),
		ksl_member_number(members, object, "longest", 0, INT64_MAX)};

	if (reading->metric->kind->rows == KSL_BY_ROW && !json_object_object_get(object, "name"))
		identity.whose.row = KSL_UNKNOWN_ROW;
	while (identity.reason < KSL_DROP_REASONS &&
	       strcmp(ksl_drop_kinds[identity.reason].text, reason) != 0)
		identity.reason++;
	if (identity.reason == KSL_DROP_REASONS)
		ksl_members_refuse(members, "reason");
	if (ksl_member_truth(members, object, "suspect"))
		identity.weight |= KSL_DROP_SUSPECT;
	if (ksl_member_truth(members, object, "may_break"))
		identity.weight |= KSL_DROP_MAY_BREAK;
	ksl_members_have_memory(members, ksl_digested_add_drops(reading->metric, identity, sum));
}

static void read_seen(const struct reading *reading, json_object *pair)
{
	static const char *const keys[KSL_SIDES][2] = {{"starts", "starts_passed"},
						       {"ends", "ends_passed"}};

	for (size_t side = 0; side < KSL_SIDES; side++) {
		uint64_t events = (uint64_t)ksl_member_number(reading->members, pair, keys[side][0],
							      0, INT64_MAX);

		reading->metric->pair->seen[side].events =
			reading->metric->pair->seen[side].matched = events;
		reading->metric->pair->seen[side].passed = (uint64_t)ksl_member_number(
			reading->members, pair, keys[side][1], 0, INT64_MAX);
	}
}

static struct ksl_digested_metric *find_metric(struct ksl_members *members,
					       struct ksl_digest *digest, const char *name,
					       json_object *definition)
{
	struct ksl_pair *pair =
		definition
			? ksl_pair_parse(ksl_member_text(members, definition, "text", false), NULL)
			: NULL;

	if (definition && (!pair || strcmp(ksl_pair_get_parts(pair)->name, name) != 0))
		ksl_members_refuse(members, "pair");

	struct ksl_digested_metric *metric =
		members->failed ? NULL : ksl_digest_metric(digest, name, pair, members->error);

	ksl_pair_free(pair);
	members->failed = !metric;
	return metric;
}

void ksl_summary_read_metric(struct ksl_members *members, struct ksl_digest *digest,
			     const char *name, json_object *object)
{
	json_object *summary = ksl_member(members, object, "summary", json_type_object, false),
		    *item;
	json_object *pair = ksl_member(members, object, "pair", json_type_object, true);
	struct reading reading = {members, digest, find_metric(members, digest, name, pair)};

	if (!reading.metric)
		return;
	reading.metric->runs =
		(size_t)ksl_member_number(members, summary, "runs", 1, (int64_t)digest->runs);
	if (pair)
		read_seen(&reading, pair);
	for (size_t i = 0; (item = ksl_member_item(members, summary, "pools", i, json_type_object));
	     i++)
		read_pool(&reading, item);
	for (size_t i = 0; (item = ksl_member_item(members, summary, "open", i, json_type_object));
	     i++)
		read_open(&reading, item);
	for (size_t i = 0;
	     (item = ksl_member_item(members, summary, "dropped", i, json_type_object)); i++)
		read_drops(&reading, item);
}
