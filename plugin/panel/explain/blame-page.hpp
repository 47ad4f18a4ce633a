// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "cause-page.hpp"

namespace ksl {

// The causes of the slow samples of the controller's focus, or of its chosen span. It works only
// while it is visible.
class BlamePage : public CausePage {
public:
	BlamePage(Controller *source, QWidget *parent);

protected:
	void write() override;
	void showEvent(QShowEvent *event) override;
	void hideEvent(QHideEvent *event) override;

private:
	struct Question {
		DetailsPtr details;
		std::optional<int64_t> threshold;
		std::optional<TimeRange> span;
		ksl_blame_by by = KSL_BLAME_BY_WAKER;

		bool operator==(const Question &other) const;
	};

	void refresh();
	void beginWith(const ksl_blame &blame);

	QToolButton *byFunction;
	Question asked;
	Answer<ksl_blame> answer;
};

} // namespace ksl
