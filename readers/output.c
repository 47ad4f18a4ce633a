// SPDX-License-Identifier: LGPL-2.1-only

/* The public calls that write a file. They are here since they must not overwrite a trace. */
#include "libcore/report/output.h"
#include "libcore/config/config.h"
#include "readers/archive/packing.h"
#include "readers/reader.h"

#include <fcntl.h>
#include <unistd.h>

/* For trace-cmd and perf, -o names the trace, so users do give one by mistake. */
static bool is_trace(const char *path)
{
	char head[KSL_PACKING_HEAD];
	int file = open(path, O_RDONLY | O_CLOEXEC);

	if (file < 0)
		return false;

	ssize_t length = read(file, head, sizeof(head));

	close(file);
	return length > 0 && ksl_has_magic_number((struct ksl_text){head, (size_t)length});
}

struct ksl_output *ksl_output_open(const char *path, const char *const *inputs,
				   struct ksl_error *error)
{
	return ksl_output_open_unless(path, inputs, is_trace, error);
}

bool ksl_config_save(const struct ksl_config *config, const char *path, struct ksl_error *error)
{
	struct ksl_output *output = ksl_output_open(path, NULL, error);

	if (output && ksl_config_write(config, ksl_output_stream(output), error))
		return ksl_output_commit(output, error);
	ksl_output_discard(output);
	return false;
}
