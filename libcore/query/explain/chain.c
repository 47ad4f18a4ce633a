/* SPDX-License-Identifier: LGPL-2.1-only */

/* The tasks through which a path reaches one of its stretches. */
#include "libcore/query/explain/builder.h"

struct search {
	struct ksl_walk walk;
	ksl_chain chain;
};

static void keep_chain(const struct ksl_stretch *stretch, void *context)
{
	struct search *search = context;

	for (size_t depth = 0; depth <= stretch->depth; depth++)
		search->walk.stops |= !KSL_PUSH(search->chain, search->walk.chain.items[depth]);
}

ksl_chain ksl_builder_chain_to(struct ksl_builder *builder, const struct ksl_stretch *stretch)
{
	struct search search = {.walk = {.analysis = builder->analysis,
					 .cut = KSL_CUT_PATH,
					 .visit = keep_chain,
					 .context = &search}};

	ksl_walk_path(&search.walk, builder->from.task, stretch->start, stretch->start + 1);
	if (search.walk.stops || search.chain.count != (size_t)stretch->depth + 1) {
		builder->texts.failed = true;
		search.chain.count = 0;
	} else {
		search.chain.items[stretch->depth] = stretch->on; /* the parent, during a fork */
	}
	ksl_walk_release(&search.walk);
	return search.chain;
}

/* A waker that still waits for the same lock will only hand it on. */
size_t ksl_depth_of_holder(const struct ksl_history *history, ksl_chain chain, int64_t time)
{
	const struct ksl_sleep_note *lock =
		chain.count ? ksl_lock_awaited(history, chain.items[0], time) : NULL;

	for (size_t depth = 1; lock && depth < chain.count; depth++) {
		const struct ksl_sleep_note *its =
			ksl_lock_awaited(history, chain.items[depth], time);

		if (!its || its->address != lock->address)
			return depth;
	}
	return 0;
}
