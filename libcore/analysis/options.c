// SPDX-License-Identifier: LGPL-2.1-only
#include "libcore/analysis/options.h"

#include "libcore/system/syscall-names.h"

#include <stdlib.h>
#include <string.h>

struct ksl_options *ksl_options_new(void)
{
	return calloc(1, sizeof(struct ksl_options));
}

void ksl_options_free(struct ksl_options *options)
{
	if (!options)
		return;
	ksl_strings_release(&options->metrics);
	ksl_pair_list_release(&options->pairs);
	free(options);
}

bool ksl_options_add_metric(struct ksl_options *options, const char *name)
{
	return ksl_strings_adopt(&options->metrics, strdup(name));
}

bool ksl_options_add_pair(struct ksl_options *options, const struct ksl_pair *pair,
			  struct ksl_error *error)
{
	return ksl_pair_list_add(&options->pairs, pair, error);
}

void ksl_options_keep_history(struct ksl_options *options, bool keep)
{
	options->keep_history = keep;
}

void ksl_options_set_memory_limit(struct ksl_options *options, size_t bytes)
{
	options->memory_limit = bytes;
}

void ksl_options_set_progress(struct ksl_options *options, ksl_progress *progress, void *context)
{
	options->progress = progress;
	options->progress_context = context;
}

bool ksl_options_want(const struct ksl_options *options, const char *metric)
{
	return ksl_is_among(metric, options->metrics.items, options->metrics.count);
}

bool ksl_options_set_arch(struct ksl_options *options, const char *arch, struct ksl_error *error)
{
	options->arch = ksl_arch_token(arch);
	return options->arch ||
	       KSL_FAIL(
		       error,
		       "'%s' is not a known architecture, such as x86_64, i686, aarch64, arm, riscv64, ppc64le or s390x",
		       arch);
}
