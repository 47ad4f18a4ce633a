// SPDX-License-Identifier: LGPL-2.1-only
#include "cli/pairs.h"

#include "cli/options.h"
#include "cli/terminal.h"

bool refuse_text(const char *source, const char *text, const struct ksl_error *cause,
		 struct ksl_error *error)
{
	ksl_error_set(error, "%s: %s", source, cause->message);
	ksl_error_show_place(text, cause->position, error);
	return false;
}

static bool add_typed(struct pairs *pairs, const char *text, struct ksl_error *error)
{
	struct ksl_error cause;
	struct ksl_pair *pair = ksl_pair_parse(text, &cause);
	bool added = pair && ksl_config_add_pair(pairs->config, pair, &cause);

	ksl_pair_free(pair);
	return added || refuse_text("--pair", text, &cause, error);
}

bool pairs_load(struct pairs *pairs, const struct request *request, struct ksl_error *error)
{
	*pairs = (struct pairs){
		.config = request->config ? ksl_config_load(request->config, error)
					  : ksl_config_new(),
	};
	if (!pairs->config)
		return !request->config && ksl_no_memory(error);
	while (ksl_config_pair(pairs->config, pairs->first_typed))
		pairs->first_typed++;
	for (size_t i = 0; i < request->pairs.count; i++) {
		if (!add_typed(pairs, request->pairs.items[i], error))
			return false;
	}
	return true;
}

bool typed_pair_check(const struct ksl_pair *pair, const struct ksl_trace *trace,
		      struct ksl_error *error)
{
	struct ksl_error cause;

	return ksl_pair_check(pair, trace, &cause) ||
	       refuse_text("--pair", ksl_pair_text(pair), &cause, error);
}

/* A config file serves many traces, so what one of them lacks is an error only if it is named. */
static bool check_saved(const struct ksl_pair *pair, const struct request *request,
			const struct ksl_trace *trace, struct ksl_error *error)
{
	const char *name = ksl_pair_get_parts(pair)->name;
	struct ksl_error cause;

	if (!request_wants(request, name) || ksl_pair_check(pair, trace, &cause))
		return true;
	if (request->metrics.count)
		return refuse_text(request->config, ksl_pair_text(pair), &cause, error);
	warning("%s: %s cannot be measured: %s", request->config, name, cause.message);
	return true;
}

bool pairs_check(const struct pairs *pairs, const struct request *request,
		 const struct ksl_trace *trace, struct ksl_error *error)
{
	const struct ksl_pair *pair;

	for (size_t i = 0; (pair = ksl_config_pair(pairs->config, i)); i++) {
		const char *name = ksl_pair_get_parts(pair)->name;
		bool typed = i >= pairs->first_typed;

		if (typed ? !typed_pair_check(pair, trace, error)
			  : !check_saved(pair, request, trace, error))
			return false;
		if (typed && !request_wants(request, name))
			warning("the pair %s is not measured, since --metric does not name it",
				name);
	}
	return true;
}
