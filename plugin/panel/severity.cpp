// SPDX-License-Identifier: LGPL-2.1-only

#include "severity.hpp"

namespace ksl {

QColor severityColor(int64_t duration, int64_t threshold)
{
	if (duration < threshold)
		return {0x5b, 0x9b, 0xd5};
	if (duration / 10 < threshold)
		return {0xe6, 0x9f, 0x00};
	return {0xd0, 0x1c, 0x4f};
}

} // namespace ksl
