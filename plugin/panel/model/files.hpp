// SPDX-License-Identifier: LGPL-2.1-only

// The files that the panel writes. Each call spares `inputs`, and returns why it failed, or
// nothing.
#pragma once

#include "queries.hpp"

namespace ksl {

// Reports every metric, as the command line does.
QString writeReport(const Subject &subject, ksl_format format, const QString &path,
		    const QStringList &inputs);
// `pairs` are those that the recording was analysed with.
QString writeClip(const Recording &recording, const ksl_sample &sample, bool isSpan,
		  const QStringList &pairs, const QString &path, const QStringList &inputs);

} // namespace ksl
