// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "cause-page.hpp"

#include <set>

namespace ksl {

// The explanation of the controller's chosen sample.
class WhyPage : public CausePage {
public:
	WhyPage(Controller *source, QWidget *parent);

protected:
	void write() override;
	void goTo(const Place &place) override;
	void keyPressEvent(QKeyEvent *event) override;

private:
	void explain();
	void writeInvitation();
	void writeMovements(const ksl_explanation &explanation);
	void writeStacks(const ksl_explanation &explanation);

	QToolButton *back;
	Answer<ksl_explanation> answer;
	std::set<size_t> openStacks;
};

} // namespace ksl
