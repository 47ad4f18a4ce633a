/* SPDX-License-Identifier: LGPL-2.1-only */
#ifndef KSL_CLI_HELP_H
#define KSL_CLI_HELP_H

#include "cli/command.h"

/* One command's help or, for NULL, the program's. */
void help_write(const struct command *command, FILE *stream);

#endif
