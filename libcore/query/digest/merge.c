/* SPDX-License-Identifier: LGPL-2.1-only */

/* Several runs as one, which still knows each. */
#include "libcore/query/digest/digest.h"

#include "libcore/query/selection.h"

struct ksl_analysis *ksl_summarise(const struct ksl_analysis *run,
				   const struct ksl_selection *selection, struct ksl_error *error)
{
	struct ksl_digest *digest = ksl_digest_new(selection);
	struct ksl_analysis *summary = NULL;

	if (digest ? ksl_digest_add_run(digest, run, error) : ksl_no_memory(error))
		summary = ksl_digest_results(digest, run->summary.file, error);
	ksl_digest_free(digest);
	for (size_t i = 0; summary && i < run->clip_notes.count; i++) {
		struct ksl_clip_note note = run->clip_notes.items[i];

		note.text = strdup(note.text);
		if (!ksl_analysis_add_clip_note(summary, note)) {
			ksl_analysis_free(summary);
			ksl_no_memory(error);
			return NULL;
		}
	}
	return summary;
}

static bool selects_alike(const struct ksl_analysis *one, const struct ksl_analysis *other)
{
	struct ksl_selection narrower = ksl_selection_beyond(one->selection, other->selection),
			     wider = ksl_selection_beyond(other->selection, one->selection);

	return !ksl_selection_narrows(&narrower) && !ksl_selection_narrows(&wider);
}

static bool add_all(struct ksl_digest *digest, struct ksl_analysis *const *summaries, size_t count,
		    struct ksl_error *error)
{
	struct ksl_error cause;

	for (size_t i = 1; i < count; i++)
		digest->mixes_selections |= !selects_alike(summaries[0], summaries[i]);
	for (size_t i = 0; i < count; i++) {
		if (!ksl_analysis_is_summary(summaries[i]))
			return KSL_FAIL(error, "only summaries can be merged");
		if (!ksl_digest_add_run(digest, summaries[i], &cause))
			return KSL_FAIL(error, "%s: %s", summaries[i]->summary.file, cause.message);
	}
	return true;
}

struct ksl_analysis *ksl_merge(struct ksl_analysis *const *summaries, size_t count,
			       struct ksl_error *error)
{
	struct ksl_digest *digest = ksl_digest_new(NULL);
	struct ksl_analysis *merged = NULL;
	struct ksl_error name;

	ksl_error_set(&name, "%s and %zu more", summaries[0]->summary.file, count - 1);
	if (digest ? add_all(digest, summaries, count, error) : ksl_no_memory(error))
		merged = ksl_digest_results(digest, name.message, error);
	ksl_digest_free(digest);
	if (!merged)
		return NULL;
	if (!KSL_RESERVE(merged->members, count)) {
		ksl_analysis_free(merged);
		ksl_no_memory(error);
		return NULL;
	}
	while (merged->members.count < count)
		merged->members.items[merged->members.count++] = *summaries++;
	return merged;
}
