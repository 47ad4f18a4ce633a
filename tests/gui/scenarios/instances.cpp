// SPDX-License-Identifier: LGPL-2.1-only

// kernelshark -p ./plugin-kslatency.so instances.dat
#include "tests/gui/driver/scenario.hpp"

SCENARIO()
{
	const QByteArray report = kslatency({"report", "--format", "json", "instances.dat"});

	EXPECT(!rowNames().isEmpty());
	EXPECT(itemCount("recording") == 1);
	EXPECT(exportJson() == report);

	const qint64 longest = text("detail-max").remove(',').remove(" ns").toLongLong();
	trigger("jump-worst");
	EXPECT(markerDelta() == longest);
	EXPECT_CONTAINS(eventCell(markerRow("B"), "Info"), " wakeup] ");
	screenshot("instances");

	// Without one buffer the file no longer says what is loaded, so the entries are analysed.
	setPluginOn(2, false);
	EXPECT(exportJson().contains("KernelShark entries"));
	setPluginOn(2, true);
	EXPECT(exportJson() == report);
}
