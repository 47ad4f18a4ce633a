/* SPDX-License-Identifier: LGPL-2.1-only */

/* Finds the cuts that libbabeltrace2 hangs on, or passes over in silence. */
#ifndef KSL_CTF_CUTS_H
#define KSL_CTF_CUTS_H

/* `name` is the folder as messages call it, or "". */
void refuse_cut_files(const char *folder, const char *name);

#endif
