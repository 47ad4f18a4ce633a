// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "tests/gui/driver/scenario.hpp"

#include <cstdio>

// A line for bench/gui/run.
inline void print(const char *kind, const QString &name, double a, double b = 0, double c = 0)
{
	std::printf("%s\t%s\t%.1f\t%.1f\t%.1f\n", kind, qPrintable(name), a, b, c);
	std::fflush(stdout);
}

inline double peakMegabytes()
{
	const QString status = QString::fromUtf8(readFile("/proc/self/status"));
	return status.section("VmHWM:", 1).section("kB", 0, 0).toDouble() / 1024;
}
