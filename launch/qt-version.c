// SPDX-License-Identifier: LGPL-2.1-only
#include "launch/qt-version.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define QT_LIBRARY "libQt"

/* A binary holds the names of the libraries that it needs as strings. 0 if Qt is not among them. */
static int qt_version_of(const char *path)
{
	FILE *file = fopen(path, "re");
	char *string = NULL;
	size_t capacity = 0;
	int version = 0;

	if (!file)
		return 0;
	while (!version && getdelim(&string, &capacity, '\0', file) > 0) {
		const char *name = strstr(string, QT_LIBRARY);

		if (name && isdigit((unsigned char)name[strlen(QT_LIBRARY)]))
			version = name[strlen(QT_LIBRARY)] - '0';
	}
	free(string);
	fclose(file);
	return version;
}

static bool find_on_path(const char *name, char path[PATH_MAX])
{
	for (const char *folder = getenv("PATH"); folder;) {
		int length = (int)strcspn(folder, ":");

		snprintf(path, PATH_MAX, "%.*s%s/%s", length, folder, length ? "" : ".", name);
		if (access(path, X_OK) == 0)
			return true;
		folder = folder[length] ? folder + length + 1 : NULL;
	}
	return false;
}

bool ksl_check_qt_version(const char *host, const char *plugin, struct ksl_error *error)
{
	char path[PATH_MAX];
	int theirs = find_on_path(host, path) ? qt_version_of(path) : 0;
	int ours = qt_version_of(plugin);

	return !theirs || !ours || theirs == ours ||
	       KSL_FAIL(error,
			"the plugin was built for Qt %d, but %s uses Qt %d and would crash on it.\n"
			"Build kslatency again with -DKSL_QT=%d.",
			ours, path, theirs, theirs);
}
